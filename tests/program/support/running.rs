//! The program, while it runs.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::Desk;

/// Ends its process when dropped, so that a failed test leaves none behind.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

impl Running {
    /// Returns once `checkpoint` is there.
    pub fn start(desk: &Desk, arguments: &str, checkpoint: &str) -> Self {
        let running = Self(desk.command(arguments).stderr(Stdio::null()).spawn().unwrap());
        wait_for(|| desk.path(checkpoint).exists());
        running
    }

    /// Ends the program with no chance to tidy up, on any system.
    pub fn kill(self) {
        drop(self);
    }

    /// Sends a Unix signal, such as `INT`.
    pub fn signal(&self, signal: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {signal} {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn end(mut self, signal: &str) -> Option<i32> {
        self.signal(signal);
        self.0.wait().unwrap().code()
    }
}

pub fn wait_for(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
