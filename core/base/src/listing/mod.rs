//! The one syntax of all listings, with its one printer and its one parser.
//!
//! ```text
//! //! opproof 1 some-format table=5 code_page=windows-1252
//! row 906C8804 {
//!     string "chest" column=19  // a comment
//! }
//! ```
//!
//! A line is a name, then values and `name=value` pairs. A last `{` opens a block and a lone `}`
//! closes it. Quotes only protect a value: `"abc"` and `abc` are the same. The JSON form holds the
//! same lines as objects, and is read by the same parser, so a format never deals with it.

mod atom;
mod blob;
mod head;
mod json_lines;
mod json_writer;
mod line;
mod lister;
mod lowering;
mod parser;
mod scanner;
mod source;
mod survey;
mod text_writer;
mod token;
mod tree_builder;

pub use atom::Atom;
pub use head::Head;
pub use line::{Line, RawLine};
pub use lister::Lister;
pub(crate) use lister::{ListerOutput, Mode};
pub use parser::Parser;
pub use source::Source;
pub use survey::{Survey, Warning};
pub use token::Token;

/// The version of the listing syntax and of its JSON form.
pub const VERSION: u32 = 1;
