//! Bytes to text, and to tables and sheet rows that remember their place.

mod fields;
mod formats;
pub mod limits;
mod node;
mod paths;
mod saves;
pub mod sheet;
mod shelf;
pub mod text;

pub use fields::Fields;
pub use formats::{parse_toml, read_toml, toml_key};
pub use node::{Node, Table, Value};
pub use paths::{key_path, parse_assignment, quoting_hint};
pub use saves::Saves;
pub use shelf::Shelf;
