//! A cap on how many of something are in use at once, in all and by each user.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use crate::host::lock;

pub(super) struct Quota<User> {
    most: usize,
    used: Arc<Mutex<Usage<User>>>,
}

struct Usage<User> {
    in_all: usize,
    by_user: HashMap<User, usize>,
}

/// One unit of a quota, which is free again when this is dropped.
pub(super) struct Permit<User: Hash + Eq> {
    used: Arc<Mutex<Usage<User>>>,
    user: User,
}

impl<User: Hash + Eq + Copy> Quota<User> {
    pub(super) fn new(most: usize) -> Self {
        let usage = Usage { in_all: 0, by_user: HashMap::new() };
        Self { most, used: Arc::new(Mutex::new(usage)) }
    }

    /// Takes a unit for a user who may have `share` of them. The error is the cap that was met.
    pub(super) fn take(&self, user: User, share: usize) -> Result<Permit<User>, usize> {
        let mut usage = lock(&self.used);
        if usage.by_user.get(&user).is_some_and(|&count| count >= share) {
            return Err(share);
        }
        if usage.in_all >= self.most {
            return Err(self.most);
        }
        usage.in_all += 1;
        *usage.by_user.entry(user).or_default() += 1;
        Ok(Permit { used: Arc::clone(&self.used), user })
    }
}

impl<User: Hash + Eq> Drop for Permit<User> {
    fn drop(&mut self) {
        let mut usage = lock(&self.used);
        usage.in_all -= 1;
        match usage.by_user.get_mut(&self.user) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(usage.by_user.remove(&self.user)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_user_cannot_take_all() {
        let quota = Quota::new(3);
        let greedy = [quota.take('a', 2), quota.take('a', 2)];
        assert_eq!(quota.take('a', 2).err(), Some(2));
        let _modest = quota.take('b', 2).unwrap();
        assert_eq!(quota.take('c', 2).err(), Some(3));
        drop(greedy);
        assert!(quota.take('a', 1).is_ok());
    }
}
