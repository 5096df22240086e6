//! NumPy's arrays for observations, and the rows of them that Rust fills.

use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadwriteArray2, PyReadwriteArray4};
use pyo3::prelude::*;

use crate::layout::Layout;

/// One observation's planes, action mask and counts.
pub type Observation<'py> = (Bound<'py, PyArray3<i8>>, Bound<'py, PyArray1<i8>>, Bound<'py, PyArray1<i32>>);

/// New arrays for one observation, which `write` fills.
pub fn make<'py>(py: Python<'py>, layout: &Layout, write: impl FnOnce(Rows<'_>)) -> PyResult<Observation<'py>> {
    let planes = PyArray3::zeros(py, layout.shape(), false);
    let (mut masks, mut counts) = (vec![0; layout.action_count()], vec![0; layout.counts_length()]);
    write(Rows { planes: planes.readwrite().as_slice_mut()?, masks: &mut masks, counts: &mut counts });
    Ok((planes, PyArray1::from_slice(py, &masks), PyArray1::from_slice(py, &counts)))
}

/// The same three arrays, with a row for each of many observations.
#[derive(FromPyObject)]
pub struct Arrays<'py>(PyReadwriteArray4<'py, i8>, PyReadwriteArray2<'py, i8>, PyReadwriteArray2<'py, i32>);

impl Arrays<'_> {
    pub fn rows(&mut self) -> PyResult<Rows<'_>> {
        Ok(Rows { planes: self.0.as_slice_mut()?, masks: self.1.as_slice_mut()?, counts: self.2.as_slice_mut()? })
    }
}

/// The rows for some observations.
pub struct Rows<'a> {
    pub planes: &'a mut [i8],
    pub masks: &'a mut [i8],
    pub counts: &'a mut [i32],
}

impl Rows<'_> {
    /// Takes away the first rows.
    #[inline]
    pub fn split_off(&mut self, rows: usize, layout: &Layout) -> Option<Self> {
        Some(Self {
            planes: self.planes.split_off_mut(..rows * layout.squares() * layout.planes())?,
            masks: self.masks.split_off_mut(..rows * layout.action_count())?,
            counts: self.counts.split_off_mut(..rows * layout.counts_length())?,
        })
    }
}
