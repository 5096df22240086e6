//! The loopback bridge to the browser, and its page.
