//! Tells one run from another, so that only the shards of one run are merged.

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::case::{Case, Content};
use crate::{disk, hex};

/// A digest of the cases of a run before it is split: their names, settings and bytes.
pub(super) fn of_cases(cases: &[Case]) -> String {
    let lines: Vec<_> = cases.par_iter().map(line).collect();
    digest(&lines.join("\n"))
}

/// The digest of a run, from that of its cases and the command that replays them.
pub(crate) fn of_run(cases: &str, command: &str) -> String {
    digest(&format!("{} {cases} {command}", env!("CARGO_PKG_VERSION")))
}

fn line(case: &Case) -> String {
    // Every shard reads all files, so this is a checksum that costs far less than the laws.
    let checksum = |path| disk::read_regular(path).ok().map(|bytes| crc32fast::hash(&bytes));
    let content = match &case.content {
        Content::File { path, scenarios } => {
            let scenarios = scenarios.iter().map(|(label, path)| (label, checksum(path)));
            format!("{:?} {:?}", checksum(path), scenarios.collect::<Vec<_>>())
        }
        Content::Bytes(bytes) => crc32fast::hash(bytes).to_string(),
        Content::Seeded { seed, index } => format!("{seed} {index}"),
    };
    let Case { name, codec, setting, expected, .. } = case;
    format!("{name} {codec:?} {:?} {} {expected:?} {content}", setting.options, setting.scenario)
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}
