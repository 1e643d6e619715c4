//! The mods, scenarios and texts of the seeds, which lend their parts to other inputs.

use std::collections::BTreeSet;

use opproof_base::Dice;
use opproof_base::trace::Scenario;

use super::input::Input;

/// The most mods, scenarios and texts that are kept.
const KEPT: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Donors {
    /// Inputs that have neighbours, one for each set of paths.
    mods: Vec<Input>,
    mod_paths: BTreeSet<Vec<String>>,
    scenarios: Vec<Vec<u8>>,
    /// The extension and the bytes of each neighbour that is plain text.
    texts: Vec<(String, Vec<u8>)>,
}

impl Donors {
    /// Keeps what is new in a seed.
    pub(super) fn add(&mut self, seed: &Input) {
        if !seed.scenario.is_empty()
            && self.scenarios.len() < KEPT
            && !self.scenarios.contains(&seed.scenario)
        {
            self.scenarios.push(seed.scenario.clone());
        }
        let paths = Vec::from_iter(seed.neighbours.iter().map(|other| other.file.path.clone()));
        if paths.is_empty()
            || !seed.kind.is_file()
            || self.mods.len() == KEPT
            || !self.mod_paths.insert(paths)
        {
            return;
        }
        self.mods.push(seed.clone());
        for other in seed.neighbours.iter().filter(|other| other.is_plain_text()) {
            let text = (extension_of(&other.file.path).to_owned(), other.file.bytes().into_owned());
            if self.texts.len() < KEPT && !self.texts.contains(&text) {
                self.texts.push(text);
            }
        }
    }

    pub(super) fn any_mod(&self, dice: &mut Dice<'_>) -> Option<&Input> {
        self.mods.get(dice.below(self.mods.len()))
    }

    pub(super) fn any_scenario(&self, dice: &mut Dice<'_>) -> Option<Scenario> {
        let text = self.scenarios.get(dice.below(self.scenarios.len()))?;
        Scenario::parse(std::str::from_utf8(text).ok()?).ok()
    }

    /// A text with the extension of `path`, or with any if there is none such.
    pub(super) fn text_like(&self, path: &str, dice: &mut Dice<'_>) -> Option<&[u8]> {
        let has_extension = |(own, _): &&(String, Vec<u8>)| own == extension_of(path);
        let mut texts: Vec<_> = self.texts.iter().filter(has_extension).collect();
        if texts.is_empty() {
            texts.extend(&self.texts);
        }
        texts.get(dice.below(texts.len())).map(|(_, text)| &text[..])
    }
}

fn extension_of(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}
