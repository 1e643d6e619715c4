//! Holds the parser against CPython 2.7's, on real code as it is and with one edit planted in it.
//!
//! The test takes a share of CPython's own library. If `OPPROOF_PYTHON_SOURCES` lists folders, as
//! `PATH` does, it takes the whole library and every script and dialog in those folders.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::model::dialog::Dialog;
use crate::python::{parse_effect, parse_module, parse_test};
use opproof_base::Dice;
use opproof_testing::python2;

/// Reads sources, each after a line with its mode and its size, and prints whether each compiles.
const JUDGE: &str = r"
import sys
if sys.platform == 'win32':
    import msvcrt, os
    msvcrt.setmode(0, os.O_BINARY)
verdicts = []
for head in iter(sys.stdin.readline, ''):
    mode, size = head.split()
    try:
        compile(sys.stdin.read(int(size)), 'source', mode, 0, 1)
        verdicts.append('y')
    except (SyntaxError, ValueError):
        verdicts.append('n')
sys.stdout.write(''.join(verdicts))
";

/// What an edit may put in.
const INSERTIONS: [&str; 24] = [
    "(", ")", "[", "]", "{", "}", ":", ",", ".", "=", "==", "'", "\"", "\\", "!", "*", " ", "\t",
    "\n", " if ", " else ", " not ", " return ", " 08 ",
];

struct Sample {
    path: PathBuf,
    /// As CPython's `compile` calls it: `exec` for a script, `eval` for a test, and `single` for
    /// one piece of an effect.
    mode: &'static str,
    source: Vec<u8>,
}

impl Sample {
    /// The script that a file is, or the tests and effects in it.
    fn all_in(path: PathBuf) -> Vec<Self> {
        let sample = |mode, source: &[u8]| Self { path: path.clone(), mode, source: source.into() };
        let bytes = fs::read(&path).unwrap();
        if path.extension().is_some_and(|extension| extension == "py") {
            return vec![sample("exec", &bytes)];
        }
        let mut samples = Vec::new();
        for line in Dialog::read(&bytes).load().lines() {
            samples.extend(line.test().map(|test| sample("eval", test)));
            let pieces = line.effect().unwrap_or_default().split(|&byte| byte == b';');
            samples.extend(pieces.map(|piece| sample("single", piece)));
        }
        samples.retain(|sample| !sample.source.trim_ascii().is_empty());
        samples
    }

    /// A copy with one word or sign deleted, doubled or replaced, or with something put before it.
    fn edited(&self, dice: &mut Dice<'_>) -> Self {
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut words: Vec<_> = self.source.chunk_by(|a, b| is_letter(a) && is_letter(b)).collect();
        let (at, insertion) = (dice.below(words.len()), dice.pick(&INSERTIONS).as_bytes());
        match dice.below(4) {
            0 => _ = words.remove(at),
            1 => _ = words.splice(at..at, [words[at], b" "]),
            2 => words[at] = insertion,
            _ => words.insert(at, insertion),
        }
        Self { path: self.path.clone(), mode: self.mode, source: words.concat() }
    }

    /// The source as the game hands it to Python.
    fn trimmed(&self) -> &[u8] {
        match self.mode {
            "exec" => &self.source,
            "eval" => self.source.trim_ascii_start(),
            _ => self.source.trim_ascii(),
        }
    }

    fn our_refusal(&self) -> Option<opproof_base::Error> {
        match self.mode {
            "exec" => parse_module(&self.source).err(),
            "eval" => parse_test(&self.source).err(),
            _ => parse_effect(&self.source).err(),
        }
    }
}

/// Whether CPython compiles each sample. TemplePlus runs it with `-O` too.
fn verdicts(mut python: Command, samples: &[Sample]) -> Vec<bool> {
    python.args(["-O", "-B", "-W", "ignore", "-c", JUDGE]);
    let mut child = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = BufWriter::new(child.stdin.take().unwrap());
    for sample in samples {
        writeln!(input, "{} {}", sample.mode, sample.trimmed().len()).unwrap();
        input.write_all(sample.trimmed()).unwrap();
    }
    drop(input);
    let verdicts = child.wait_with_output().unwrap().stdout;
    assert_eq!(verdicts.len(), samples.len());
    verdicts.into_iter().map(|verdict| verdict == b'y').collect()
}

fn scripts_and_dialogs(mut pending: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "py" || it == "dlg") {
            files.push(path);
        }
    }
    files.sort();
    files
}

#[test]
fn we_take_what_cpython_takes_and_refuse_what_it_refuses() {
    let Some(mut python) = python2() else { return };
    let library = python.args(["-c", "import os; print os.path.dirname(os.__file__)"]).output();
    let mut folders = vec![String::from_utf8(library.unwrap().stdout).unwrap().trim().into()];
    let further = std::env::var_os("OPPROOF_PYTHON_SOURCES");
    folders.extend(further.iter().flat_map(std::env::split_paths));
    let step = if further.is_some() { 1 } else { 24 };
    let files = scripts_and_dialogs(folders).into_iter().step_by(step);
    let mut originals: Vec<_> = files.flat_map(Sample::all_in).collect();
    originals.retain(|sample| !sample.source.is_empty());

    let edit = |(index, sample): (u64, &Sample)| {
        let entropy = Dice::entropy(0, index);
        let dice = &mut Dice::new(&entropy);
        [sample.edited(dice), sample.edited(dice)]
    };
    let mut edited: Vec<_> = (0..).zip(&originals).flat_map(edit).collect();
    // The game runs no code for an empty piece, where CPython would refuse it.
    edited.retain(|sample| !sample.source.trim_ascii().is_empty());

    let mut differences = Vec::new();
    for (group, samples) in [("as they are", originals), ("edited", edited)] {
        let judged: Vec<_> = samples.iter().zip(verdicts(python2().unwrap(), &samples)).collect();
        for mode in ["exec", "eval", "single"] {
            let of_mode = judged.iter().filter(|(sample, _)| sample.mode == mode);
            let (valid, invalid): (Vec<&(_, _)>, Vec<_>) = of_mode.partition(|(_, takes)| *takes);
            println!("{mode}, {group}: {} valid, {} invalid", valid.len(), invalid.len());
            assert!((mode, group) != ("exec", "edited") || invalid.len() > 10);
        }
        for (sample, is_valid) in judged {
            let refusal = sample.our_refusal();
            if refusal.is_some() == is_valid {
                let (path, mode) = (sample.path.display(), sample.mode);
                differences.push(format!("{path} ({mode}, {group}): we say {refusal:?}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
