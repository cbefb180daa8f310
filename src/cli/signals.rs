//! Turns Ctrl-C and SIGTERM into a request to save and stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// Where a handler can't be set, the signal ends the program and the last checkpoint stands.
    pub fn catch() -> Self {
        let caught = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            drop(signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize));
        }
        Self(caught)
    }

    /// The exit status, once a signal has come.
    pub fn status(&self) -> Option<u8> {
        Some(self.0.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0).map(|signal| 128 + signal)
    }
}

/// With a handler, a file past `ulimit -f` is a failed write like any other, and not a crash.
pub fn survive_the_file_size_limit() {
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()));
}
