//! `--against`: one run of a command for each file.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use opproof_base::{DecodeOption, Options};
use tempfile::TempDir;

use super::Verdict;
use super::tool::{Fault, Interface, Tool};
use super::trial::Sample;
use crate::disk;
use crate::process::{Allowance, Event};

const IN: &str = "{in}";
const OUT: &str = "{out}";

/// The one exit status that means "this file is invalid".
const REJECTED: i32 = 1;

/// A rewritten file may have four times the size of its input, plus this number of bytes.
const SPARE_OUTPUT: usize = 1 << 20;

pub(super) struct Filter<'t> {
    tool: &'t Tool,
    /// Holds the files that `{in}` and `{out}` stand for.
    scratch: TempDir,
}

impl<'t> Filter<'t> {
    pub(super) fn new(tool: &'t Tool) -> Result<Self> {
        Ok(Self { tool, scratch: super::scratch()? })
    }

    /// The file as the tool writes it back. A tool that only reads gives no bytes.
    pub(super) fn run(&self, sample: &Sample) -> Result<Vec<u8>, Fault> {
        let only_reads = self.tool.interface == Interface::Reader;
        let input = self.file_for(IN, sample)?;
        let output = self.file_for(OUT, sample)?;
        input.iter().try_for_each(|path| fs::write(path, &sample.bytes)).map_err(unwritable)?;
        let mut process = self.tool.start(|command| {
            let fill = |word: &String| fill(word, input.as_deref(), output.as_deref());
            command.args(self.tool.arguments.iter().map(fill));
            command.env("OPPROOF_FORMAT", sample.codec.name());
            describe(&sample.options, command);
        })?;
        if input.is_none() {
            process.send(sample.bytes.clone());
        }
        process.close_input();

        let limit = sample.bytes.len().saturating_mul(4).saturating_add(SPARE_OUTPUT);
        let is_flooded = |path: &PathBuf| fs::metadata(path).is_ok_and(|m| m.len() > limit as u64);
        let (mut allowance, mut written) = (Allowance::new(self.tool.timeout), Vec::new());
        let status = loop {
            let event = process.next(&mut allowance);
            match event {
                _ if written.len() > limit || output.iter().any(is_flooded) => {
                    return Err(Fault::flooded());
                }
                // Standard output is ignored unless the result is expected there.
                Event::Wrote(bytes) if output.is_none() && !only_reads => written.extend(bytes),
                Event::Ended(status) => break status,
                Event::TimedOut => return Err(self.tool.timed_out()),
                Event::Wrote(_) | Event::Nothing => {}
            }
        };
        let mut fault = match (status.code(), &output) {
            (Some(0), _) if only_reads => return Ok(Vec::new()),
            (Some(0), None) => return Ok(written),
            (Some(0), Some(path)) => {
                let unread = |error| Fault::crashed(format!("it left no file at {OUT}: {error}"));
                return disk::read_regular(path).map_err(unread);
            }
            (Some(REJECTED), _) => Fault::new(Verdict::Rejected, process.last_error_line()),
            _ => Fault::died(status, &process),
        };
        // The scratch folder's name is random, and results must not be.
        for (path, placeholder) in
            [(&input, IN), (&output, OUT), (&Some(self.scratch.path().into()), "...")]
        {
            if let Some(path) = path {
                fault.message = fault.message.replace(&*path.to_string_lossy(), placeholder);
            }
        }
        Err(fault)
    }

    /// The path for a placeholder, in a folder that is empty, if the command has the placeholder.
    fn file_for(&self, placeholder: &str, sample: &Sample) -> Result<Option<PathBuf>, Fault> {
        if !self.tool.arguments.iter().any(|word| word.contains(placeholder)) {
            return Ok(None);
        }
        let folder = self.scratch.path().join(placeholder.trim_matches(['{', '}']));
        _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).map_err(unwritable)?;
        Ok(Some(folder.join(harmless_name(&sample.name))))
    }
}

fn unwritable(error: std::io::Error) -> Fault {
    Fault::crashed(format!("cannot write a temporary file for it: {error}"))
}

/// Keeps a file's name, since tools go by it, but replaces the characters that a shell acts on.
fn harmless_name(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_")
}

/// A word with paths in the place of its placeholders.
fn fill(word: &str, input: Option<&Path>, output: Option<&Path>) -> OsString {
    let join = |parts: Vec<OsString>, path: Option<&Path>| {
        parts.join(path.map(Path::as_os_str).unwrap_or_default())
    };
    let with_output = |part: &str| join(part.split(OUT).map(OsString::from).collect(), output);
    join(word.split(IN).map(with_output).collect(), input)
}

/// Every variable is set, if only to nothing, so that none leaks in from our own environment.
fn describe(options: &Options, command: &mut Command) {
    let mut options = options.clone();
    options.code_page.get_or_insert_default();
    // A whole command table could pass the size that a system allows for the environment.
    for &option in DecodeOption::ALL.iter().filter(|&&option| option != DecodeOption::CommandRows) {
        command.env(
            format!("OPPROOF_{}", option.key().to_uppercase()),
            options.values(option).join(","),
        );
    }
}
