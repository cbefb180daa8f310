//! Turns Ctrl-C and SIGTERM into a request to save and stop.
//!
//! A handler only notes the signal. Studies see it when they next ask their monitor whether they are
//! cancelled.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The other signals by which a terminal ends a program.
#[cfg(unix)]
const HANGUPS: &[i32] = &[signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT];
#[cfg(windows)]
const HANGUPS: &[i32] = &[signal_hook::consts::SIGBREAK];

/// The number of the signal that was caught, or 0 for none.
static CAUGHT: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

/// Installs the handlers, and forgets any earlier signal. If a handler can't be installed, its signal ends
/// the program and the last checkpoint stands.
pub fn catch() {
    let caught = CAUGHT.get_or_init(|| {
        let caught = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            drop(signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize));
        }
        caught
    });
    caught.store(0, Ordering::Relaxed);
}

/// After [`catch`], treats a closed terminal as a request to stop too. This is only for `--watch`, which has a
/// page to tidy up: a handler would keep `nohup` from protecting a long run.
pub fn catch_hangup() {
    let Some(caught) = CAUGHT.get() else { return };
    for &signal in HANGUPS {
        drop(signal_hook::flag::register_usize(signal, Arc::clone(caught), signal as usize));
    }
}

fn caught() -> u8 {
    CAUGHT.get().map_or(0, |caught| caught.load(Ordering::Relaxed) as u8)
}

pub fn was_caught() -> bool {
    caught() != 0
}

/// The exit status for the signal that was caught: 128 plus its number, as shells report it.
pub fn exit_status() -> u8 {
    128 + caught()
}

/// Handles SIGXFSZ, so that a file past `ulimit -f` is a failed write like any other, and not a crash.
pub fn survive_the_file_size_limit() {
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()));
}
