//! The records of IPS patches and the actions of BPS patches, as rows for coverage.

use opproof_base::{Behaviour, Row, Table};

pub(crate) static IPS: Table = Table::new("terranigma-ips-records", || {
    rows(&[
        ("block", "offset:u24, size:u16, bytes", "Writes bytes at an offset."),
        ("run", "offset:u24, 0:u16, count:u16, byte:u8", "Writes one byte many times."),
        ("truncate", "size:u24, after `EOF`", "Cuts the file to a size."),
    ])
});

/// A row's code is the low two bits of the action's first number.
pub(crate) static BPS: Table = Table::new("terranigma-bps-actions", || {
    rows(&[
        ("source_read", "size", "Keeps the bytes that the base has at the same offset."),
        ("block", "size, bytes", "Writes bytes that the patch holds."),
        ("source_copy", "size, distance", "Copies bytes from another place in the base."),
        ("target_copy", "size, distance", "Copies bytes from earlier in the result."),
    ])
});

fn rows(rows: &[(&str, &str, &str)]) -> Vec<Row> {
    let row = |(code, &(name, layout, summary)): (u32, &(&str, &str, &str))| {
        let mut row = Row::new(name, code, Behaviour::Data);
        (row.layout, row.summary) = (layout.to_owned(), summary.to_owned());
        row
    };
    (0..).zip(rows).map(row).collect()
}
