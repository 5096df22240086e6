//! A cap on how much of something is in use at once, in all and by each user.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use crate::host::lock;

#[derive(Clone)]
pub(super) struct Quota<User> {
    pub(super) most: usize,
    used: Arc<Mutex<Usage<User>>>,
}

struct Usage<User> {
    in_all: usize,
    by_user: HashMap<User, usize>,
}

/// A part of a quota, which is free again when this is dropped.
pub(super) struct Permit<User: Hash + Eq + Copy> {
    used: Arc<Mutex<Usage<User>>>,
    pub(super) user: User,
    amount: usize,
}

impl<User: Hash + Eq + Copy> Quota<User> {
    pub(super) fn new(most: usize) -> Self {
        let usage = Usage { in_all: 0, by_user: HashMap::new() };
        Self { most, used: Arc::new(Mutex::new(usage)) }
    }

    /// A permit for nothing so far.
    pub(super) fn open(&self, user: User) -> Permit<User> {
        Permit { used: Arc::clone(&self.used), user, amount: 0 }
    }

    /// Takes one unit for a user who may have `share` of them. The error is the cap that was met.
    pub(super) fn take(&self, user: User, share: usize) -> Result<Permit<User>, usize> {
        let mut permit = self.open(user);
        permit.resize(1, share, self.most)?;
        Ok(permit)
    }
}

impl<User: Hash + Eq + Copy> Permit<User> {
    pub(super) const fn amount(&self) -> usize {
        self.amount
    }

    /// It grows only while its user stays within `share`, and all users within `most`. The error is the cap that was met.
    pub(super) fn resize(&mut self, amount: usize, share: usize, most: usize) -> Result<(), usize> {
        if amount == self.amount {
            return Ok(());
        }
        let mut usage = lock(&self.used);
        let own = usage.by_user.get(&self.user).unwrap_or(&0) - self.amount + amount;
        let in_all = usage.in_all - self.amount + amount;
        if amount > self.amount && (own > share || in_all > most) {
            return Err(if own > share { share } else { most });
        }
        match own {
            0 => usage.by_user.remove(&self.user),
            _ => usage.by_user.insert(self.user, own),
        };
        usage.in_all = in_all;
        self.amount = amount;
        Ok(())
    }
}

impl<User: Hash + Eq + Copy> Drop for Permit<User> {
    fn drop(&mut self) {
        let _ = self.resize(0, 0, 0);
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
