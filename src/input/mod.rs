//! Bytes to text, tables and sheet rows that remember their place, and errors that point there.

mod delimited;
mod error;
mod fields;
mod formats;
pub mod limits;
mod node;
pub mod sheet;
pub mod text;
pub mod wording;
mod workbook;

pub use error::{Error, Kind as ErrorKind, Place, Result, Source};
pub use fields::Fields;
pub use formats::{key_path, parse_assignment, parse_toml, read_toml, toml_key};
pub use node::{Node, Table, Value};
