//! The bytes that Python's `pickle` keeps of an environment.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn write(saved: &impl Serialize) -> PyResult<Vec<u8>> {
    serde_json::to_vec(saved).map_err(|error| PyValueError::new_err(format!("cannot pickle this: {error}")))
}

pub fn read<T: DeserializeOwned>(saved: &[u8]) -> PyResult<T> {
    serde_json::from_slice(saved).map_err(|error| PyValueError::new_err(format!("the pickle is damaged: {error}")))
}
