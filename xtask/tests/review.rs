//! `cargo xtask review`, on a branch of a scratch repository.

use std::fs;
use std::process::Command;

use opproof_core::trace::Scenario;
use opproof_core::{Options, Site};
use opproof_harness::report::COMMENT_CHARACTERS;

const SAY: &str = "zanzarah-script/say.zzs";
const TALK: &str = "zanzarah-script/talk.zzs";
/// A case that is named for no command.
const JUMP: &str = "zanzarah-script/jump.zzs";

struct Repository(tempfile::TempDir);

impl Repository {
    /// A repository on a branch that has just left `main`.
    fn new() -> Self {
        let this = Self(tempfile::tempdir().unwrap());
        this.add_case(SAY, "say.0000A005.0").add_case(TALK, "talk.0000A005\nwaitForUser");
        this.add_case(JUMP, "delay.1\ngoto.1\nlabel.1\nexit\nlabel.2\nexit");
        let trace = fs::read(this.0.path().join(format!("snapshots/{JUMP}.trace.snap"))).unwrap();
        this.write(&format!("snapshots/{JUMP}.again.trace.snap"), trace)
            .write(".gitignore", "/target");
        this.git("init -q -b main").commit().git("checkout -qb change");
        this
    }

    /// Writes a script and its snapshots.
    fn add_case(&self, case: &str, listing: &str) -> &Self {
        let registry = opproof_core::registry();
        let script = registry.find("zanzarah-script").unwrap().parse(listing, &Options::default());
        let script = script.unwrap();
        let trace = script.trace(&Scenario::default(), Site::alone()).unwrap().to_string();
        for (kind, text) in [("listing", script.listing(Site::alone())), ("trace", trace)] {
            let snapshot = format!("---\nsource: corpus/{case}\n---\n{text}");
            self.write(&format!("snapshots/{case}.{kind}.snap"), snapshot);
        }
        self.write(&format!("corpus/{case}"), script.encode())
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Replaces words in the snapshot of one kind of a case.
    #[track_caller]
    fn edit(&self, case: &str, kind: &str, edits: &[(&str, &str)]) -> &Self {
        let path = format!("snapshots/{case}.{kind}.snap");
        let mut text = fs::read_to_string(self.0.path().join(&path)).unwrap();
        for (old, new) in edits {
            assert!(text.contains(old), "no `{old}` in:\n{text}");
            text = text.replace(old, new);
        }
        self.write(&path, text)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("CARGO_MANIFEST_DIR", self.0.path().join("xtask"));
        command
            .env("GIT_CONFIG_GLOBAL", self.0.path().join("none"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        command
    }

    #[track_caller]
    fn git(&self, line: &str) -> &Self {
        let words = "-c user.name=test -c user.email=test@example.invalid".split(' ');
        assert!(self.command("git").args(words.chain(line.split(' '))).status().unwrap().success());
        self
    }

    fn commit(&self) -> &Self {
        self.git("add -A").git("commit -qm change")
    }

    /// Standard output, or standard error if it fails.
    fn review(&self, line: &str) -> Result<String, String> {
        let mut xtask = self.command(env!("CARGO_BIN_EXE_xtask"));
        let output = xtask.arg("review").args(line.split(' ')).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn snapshot_review(&self) -> String {
        self.review("--snapshots-only").unwrap()
    }
}

/// The titles of the folded groups.
fn groups(review: &str) -> Vec<String> {
    let titles = review.lines().filter_map(|line| line.strip_prefix("<details><summary>"));
    titles
        .map(|title| title.replace("<code>", "").replace("</code>", "").replace("</summary>", ""))
        .collect()
}

#[test]
fn a_change_to_one_commands_snapshot_names_that_command_and_no_other() {
    let repository = Repository::new();
    repository.edit(TALK, "trace", &[("talk 0000A005", "talk A005")]).commit();
    // What `main` has done since the merge base is no part of the change.
    repository.git("checkout -q main").edit(SAY, "trace", &[("say 0000A005", "say A005")]);
    repository.commit().git("checkout -q change");

    let review = repository.review("main --snapshots-only").unwrap();
    assert_eq!(groups(&review), ["talk (1)"]);
    assert!(review.contains("### `zanzarah-script`") && review.contains("talk A005"), "{review}");
    let registry = opproof_core::registry();
    let commands = registry.find("zanzarah-script").unwrap().info().tables[0].rows();
    let words: Vec<_> = review.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let named: Vec<_> =
        commands.iter().map(|row| &*row.name).filter(|n| words.contains(n)).collect();
    assert_eq!(named, ["talk"]);
}

#[test]
fn a_trace_is_filed_under_the_step_at_which_it_parts() {
    let repository = Repository::new();
    // The step after the jump is the first to differ, but it is the jump that went elsewhere.
    repository.edit(JUMP, "again.trace", &[("trigger 4", "trigger 6")]);
    assert_eq!(groups(&repository.snapshot_review()), ["goto (1)"]);
}

#[test]
fn a_listing_is_filed_under_the_command_of_its_changed_line() {
    let repository = Repository::new();
    repository.edit(JUMP, "listing", &[("label.2", "label 2")]);
    repository.edit(SAY, "listing", &[("say.", "speak.")]).edit(
        SAY,
        "trace",
        &[("say ", "speak ")],
    );
    assert_eq!(groups(&repository.snapshot_review()), ["label (1)", "say (2)"]);
}

#[test]
fn uncommitted_additions_and_removals_count_and_the_index_is_left_alone() {
    let repository = Repository::new();
    assert!(repository.snapshot_review().contains("No snapshot has changed"));
    repository.git("diff --cached --quiet").git("diff --quiet");
    fs::remove_file(repository.0.path().join(format!("snapshots/{SAY}.trace.snap"))).unwrap();
    repository.write("snapshots/zanzarah-script/exit.zzs.listing.snap", "```\n</details>\x1b[2J");
    let review = repository.snapshot_review();
    assert!(review.contains("0 changed, 1 added, 1 removed"), "{review}");
    assert!(
        review.contains("````diff\n@@ line 1\n+```\n+</details>\\u{1b}[2J\n````\n"),
        "{review}"
    );
    assert_eq!(groups(&review), ["exit (1)", "say (1)"]);
}

#[test]
fn a_vast_change_stays_within_a_comment_and_says_what_it_left_out() {
    let repository = Repository::new();
    let text = format!("{}\n", "é".repeat(300)).repeat(50);
    for index in 0..200 {
        repository.write(&format!("snapshots/zanzarah-script/{index}.zzs.trace.snap"), &text);
    }
    repository.edit(SAY, "trace", &[("say 0000A005", "say A005")]);
    let review = repository.snapshot_review();
    assert!((COMMENT_CHARACTERS / 2..COMMENT_CHARACTERS).contains(&review.len()));
    assert!(review.contains("of 201 diffs") && review.contains("say A005"));
    assert_eq!(review.matches("<details>").count(), review.matches("</details>").count());
}

#[test]
fn results_come_before_the_snapshots() {
    let repository = Repository::new();
    let run = |status| {
        let case =
            format!(r#""path":"a","format":"f","status":"{status}","bytes":1,"opaque_bytes":0"#);
        let rest = r#""totals":{"passed":0,"failed":0,"skipped":0},"coverage":{},"rows":{}"#;
        format!(r#"{{"version":1,"cases":[{{{case}}}],{rest}}}"#)
    };
    repository.write("old.json", run("failed")).write("new.json", run("passed"));
    let review = repository.review("--results new.json --base-results old.json").unwrap();
    assert!(review.find("### Fixed (1)").unwrap() < review.find("## Snapshots").unwrap());
    assert!(repository.review("nowhere").unwrap_err().contains("no merge base with nowhere"));
}
