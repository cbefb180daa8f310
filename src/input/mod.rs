//! Bytes to text, and to tables and sheet rows that remember their place.

mod fields;
mod formats;
pub mod limits;
mod node;
pub mod sheet;
pub mod text;

pub use fields::Fields;
pub use formats::{key_path, parse_assignment, parse_toml, read_toml, toml_key};
pub use node::{Node, Table, Value};
