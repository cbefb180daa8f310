//! The workflows behind the commands.

pub mod tune;
