//! Which targets a change can have broken.

use std::collections::BTreeSet;

use anyhow::Result;
use opproof::fuzz::Target;

use crate::shell::{self, git};

/// No target is built from the files in these folders.
const UNBUILT: [&str; 6] = ["docs/", "snapshots/", "tests/", "core/tests/", "ci/", "."];
const CORE: &str = "core/src/";

/// The targets whose files differ from `base`, or all of them. It says why.
pub(super) fn pick(all: &[Target], base: Option<&str>) -> Result<Vec<Target>> {
    let picked = match shell::merge_base(base) {
        Ok(start) => affected(all, &changed_since(&start)?, &source_of),
        Err(no_base) => Err(no_base.to_string()),
    };
    Ok(match picked {
        Ok(picked) => {
            let names: Vec<_> = picked.iter().map(Target::name).collect();
            eprintln!("fuzzing what the change reaches: {}", names.join(", "));
            picked
        }
        Err(why) => {
            eprintln!("fuzzing every target: {why}");
            all.to_vec()
        }
    })
}

fn changed_since(commit: &str) -> Result<Vec<String>> {
    let tracked = git(&["diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"])?;
    let untracked = git(&["ls-files", "--others", "--exclude-standard", "-z"])?;
    Ok((tracked + &untracked).split_terminator('\0').map(str::to_owned).collect())
}

/// The targets that the files reach, or why that must be taken to be all.
fn affected(
    all: &[Target],
    files: &[String],
    source_of: &dyn Fn(&str) -> String,
) -> Result<Vec<Target>, String> {
    let is_built = |file: &&String| {
        !file.ends_with(".md") && !UNBUILT.iter().any(|folder| file.starts_with(folder))
    };
    let mut names = BTreeSet::new();
    for file in files.iter().filter(is_built) {
        let reached = reached_by(all, file, source_of);
        if reached.is_empty() {
            return Err(format!("{file} is shared"));
        }
        names.extend(reached.into_iter().map(Target::name));
    }
    match (files.is_empty(), names.is_empty()) {
        (true, _) => Err("nothing has changed".to_owned()),
        (_, true) => Err("no code or case has changed".to_owned()),
        _ => Ok(all.iter().filter(|target| names.contains(target.name())).cloned().collect()),
    }
}

fn reached_by<'t>(
    all: &'t [Target],
    file: &str,
    source_of: &dyn Fn(&str) -> String,
) -> Vec<&'t Target> {
    if let Some((name, _)) = file.strip_prefix("corpus/").and_then(|rest| rest.split_once('/')) {
        return all.iter().filter(|target| target.name() == name).collect();
    }
    let Some((game, rest)) = file.strip_prefix(CORE).and_then(|rest| rest.split_once('/')) else {
        return Vec::new();
    };
    let part = rest.split(['/', '.']).next().unwrap_or(rest);
    let of_game = || all.iter().filter(|target| module(target).0 == game);
    let mut reached: Vec<_> = of_game().filter(|target| module(target).1 == Some(part)).collect();
    if reached.is_empty() {
        reached.extend(of_game());
    }
    // A container has the tables of what it holds, or at least names its module.
    let names_it = |own: &str| source_of(&format!("{game}/{own}")).contains(&format!("{part}::"));
    reached.extend(of_game().filter(|target| module(target).1.is_some_and(names_it)));
    all.iter().filter(|t| reached.iter().any(|r| r.name() == t.name() || t.holds(r))).collect()
}

/// The folder of core that a target's code lies in, and its own module there.
fn module(target: &Target) -> (&'static str, Option<&'static str>) {
    match target {
        Target::Format(codec) => {
            let mut path = codec.type_name().split("::").skip(1);
            (path.next().unwrap_or_default(), path.next())
        }
        Target::Reader { game, .. } => (game, None),
        _ => ("", None),
    }
}

/// The text of a module of core, with that of the modules in it.
fn source_of(module: &str) -> String {
    let files = git(&["ls-files", "--cached", "--others", "-z", &format!("{CORE}{module}[./]*")]);
    let read = |file| std::fs::read_to_string(shell::root().join(file)).ok();
    files.unwrap_or_default().split_terminator('\0').filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(files: &[&str]) -> String {
        let files: Vec<_> = files.iter().map(|&file| file.to_owned()).collect();
        let source_of = |module: &str| match module {
            "terranigma/rom" => "use super::spawns::List;".to_owned(),
            _ => String::new(),
        };
        let all = Target::all(&opproof::core::registry());
        let names =
            |picked: Vec<Target>| picked.iter().map(Target::name).collect::<Vec<_>>().join(" ");
        affected(&all, &files, &source_of).map_or_else(|why| format!("all: {why}"), names)
    }

    #[test]
    fn a_format_brings_its_containers() {
        assert_eq!(picked(&["core/src/zanzarah/aed.rs", "README.md"]), "zanzarah-aed zanzarah-pak");
        assert_eq!(picked(&["core/src/zanzarah/script/new.rs"]), "zanzarah-script zanzarah-fbs");
        assert!(picked(&["core/src/terranigma/spawns.rs"]).contains("terranigma-rom"));
        assert_eq!(picked(&["corpus/toee-sec/valid/new.sec"]), "toee-sec");
    }

    #[test]
    fn what_a_game_shares_brings_the_game_and_its_users() {
        let toee = picked(&["core/src/toee/python/mod.rs"]);
        assert!(toee.starts_with("toee-mob toee-sec toee-protos toee-python"), "{toee}");
        let processor = picked(&["core/src/w65816/cpu/stack.rs"]);
        assert!(processor.contains("terranigma-script") && processor.contains("65816-vectors"));
    }

    #[test]
    fn shared_code_and_no_change_bring_all() {
        let files = ["core/src/zanzarah/aed.rs", "core/src/listing/line.rs"];
        assert_eq!(picked(&files), "all: core/src/listing/line.rs is shared");
        assert_eq!(picked(&[]), "all: nothing has changed");
        assert_eq!(picked(&["docs/fuzzing.md"]), "all: no code or case has changed");
    }
}
