//! Reads what users write: scenario files, card sheets and `--set` flags.
//!
//! Each becomes a tree of [`Node`]s, in which every value remembers where it was written, so that an error
//! can point at the line or the cell. `scenario` and the games read their keys from those trees.

mod card_table;
mod fields;
mod formats;
pub mod limits;
mod node;
mod paths;
mod saves;
pub mod sheet;
pub mod text;

pub use card_table::CardTable;
pub use fields::Fields;
pub use formats::{parse_toml, read_toml, toml_key};
pub use node::{Node, Table, Value};
pub use paths::{key_path, parse_assignment, quoting_hint};
pub use saves::WatchedFiles;
