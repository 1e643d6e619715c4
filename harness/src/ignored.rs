//! Warns of the decode options and scenario keys that do nothing for a format.

use opproof_base::trace::Scenario;
use opproof_base::{Codec, DecodeOption, Options};

use crate::exit::warn;

/// The flag that sets an option.
pub(crate) fn flag(option: DecodeOption) -> String {
    match option {
        DecodeOption::Entries => "--entry".to_owned(),
        _ => format!("--{}", option.key().replace('_', "-")),
    }
}

/// Warns of each option from the command line that none of the formats at hand reads.
pub(crate) fn warn_of_options<'c>(typed: &Options, codecs: impl IntoIterator<Item = &'c Codec>) {
    let mut codecs: Vec<_> = codecs.into_iter().collect();
    codecs.sort_by_key(|codec| codec.name());
    codecs.dedup_by_key(|codec| codec.name());
    for (option, _) in typed.iter() {
        if !codecs.is_empty() && !codecs.iter().any(|codec| codec.info().reads(option)) {
            let names: Vec<_> = codecs.iter().map(|codec| codec.name()).collect();
            warn(format_args!("{} does nothing for {}", flag(option), names.join(", ")));
        }
    }
}

/// A message for each key of a scenario that a format's emulator never reads.
pub(crate) fn keys(scenario: &Scenario, codec: &Codec) -> impl Iterator<Item = String> {
    let set = codec.info().ignored_keys.iter().filter(|key| scenario.get(key).is_some());
    set.map(|key| format!("the scenario key `{key}` does nothing for {}", codec.name()))
}
