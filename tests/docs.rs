//! Runs the commands that the docs show.
//!
//! A `console` block is run, and must print what it shows, with `...` for any lines. The commands
//! in `sh` blocks and in `--help` need files of the reader's, so only their flags are checked.
//! A `text file=NAME` block is one that the reader is told to save, so it is saved first.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{OPPROOF, Ran, Sandbox, repository};

fn pages() -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(repository("docs")).into_iter().flatten();
    let pages =
        files.map(|file| file.into_path()).filter(|p| p.extension().is_some_and(|e| e == "md"));
    pages.chain([repository("README.md")]).collect()
}

fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(Into::into)
        .collect()
}

/// Runs a line of shell, with the built program on the path and both outputs in one.
fn shell(sandbox: &Sandbox, line: &str) -> Ran {
    let folder = Path::new(OPPROOF).parent().unwrap().display();
    let mut command = sandbox.command("sh");
    command.args(["-c", &format!("exec 2>&1; PATH='{folder}':$PATH; {line}")]);
    if line.starts_with("cargo ") {
        command.current_dir(repository(""));
    }
    Ran::of(command.env_remove("OPPROOF_REAL"), b"")
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [dots, rest @ ..] if dots.trim() == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => {
            let same = |first: &&str| match line.strip_suffix("...") {
                Some(start) => first.starts_with(start),
                None => first.trim_end() == line.trim_end(),
            };
            printed.first().is_some_and(same) && fits(rest, &printed[1..])
        }
    }
}

#[test]
fn console_blocks_print_what_they_show() {
    let (mut commands, mut wrong) = (0, String::new());
    for page in pages() {
        let sandbox = Sandbox::new();
        for folder in ["adapters", "corpus", "snapshots"] {
            std::os::unix::fs::symlink(repository(folder), sandbox.path(folder)).unwrap();
        }
        for saved in fs::read_to_string(&page).unwrap().split("```text file=").skip(1) {
            let (name, rest) = saved.split_once('\n').unwrap();
            sandbox.write(name, rest.split("```").next().unwrap());
        }
        for block in blocks(&page, "console") {
            for session in format!("\n{block}").split("\n$ ").skip(1) {
                let (line, shown) = session.split_once('\n').unwrap_or((session, ""));
                let printed = shell(&sandbox, line).stdout;
                let lines = |text| str::lines(str::trim_end(text)).collect::<Vec<_>>();
                if !fits(&lines(shown), &lines(&printed)) {
                    wrong += &format!("\n{}: `{line}` prints:\n{printed}", page.display());
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 0 && wrong.is_empty(), "{wrong}");
}

#[test]
fn shown_commands_have_only_flags_that_exist() {
    let sandbox = Sandbox::new();
    let mut shown: Vec<_> = pages().iter().flat_map(|page| blocks(page, "sh")).collect();
    let help = sandbox.run("--help").stdout;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for command in commands.map_while(|line| line.split_whitespace().next()) {
        if command != "help" {
            let help = sandbox.run(&format!("{command} --help")).exits(0).stdout;
            let (_, example) = help.split_once("Example").unwrap_or_else(|| panic!("{command}"));
            shown.push(example.to_owned());
        }
    }
    let text = shown.join("\n").replace("\\\n", " ");
    for line in text.lines().map(str::trim).filter(|line| line.starts_with("opproof ")) {
        let ends = [" | ", " > ", " >> ", " # ", " && "].iter().filter_map(|end| line.find(end));
        let command = &line[..ends.min().unwrap_or(line.len())];
        // Every word before `--help` is parsed before the help is printed.
        let ran = shell(&sandbox, &format!("{command} --help"));
        assert_eq!(ran.status, Some(0), "{line}\n{}", ran.stdout);
    }
}

#[test]
fn links_between_pages_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = target.exists() && (anchor.is_empty() || has_heading(&target, anchor));
            assert!(is_there, "{}: {link}", page.display());
        }
    }
}

/// Whether a page has a heading to which GitHub gives this anchor.
fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    let is_kept = |letter: char| letter.is_alphanumeric() || " -_".contains(letter);
    text.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.to_lowercase().replace(|letter| !is_kept(letter), "");
        words.trim().replace(' ', "-") == anchor
    })
}
