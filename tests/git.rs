//! The set-up of `docs/reviewing.md`, with real `git diff` and `git log -p`.

mod common;

use std::fs;

use common::{OPPROOF, Ran, Sandbox, has_tool, repository};

const ATTRIBUTES: &str = "*.aed -text diff=opproof\n*.bin -text diff=opproof\n*.tab diff=opproof\n";

/// Two scripts with one name, so that only their folders tell their origins.
const CONFIGURATION: &str = "\
[[files]]\nglob = '*/door.bin'\nformat = 'terranigma-script'\norigin = 0x908000\n\
[[files]]\nglob = 'tower/door.bin'\norigin = 0x91A000\n";

struct Repository(Sandbox);

impl Repository {
    /// A repository whose driver has `key` set to an opproof command.
    fn with_driver(key: &str, command: &str) -> Option<Self> {
        let this = has_tool("git").then(|| Self(Sandbox::new()))?;
        this.git("init -q");
        let driver = format!("'{}' {command} --", OPPROOF.replace('\\', "/"));
        this.git_with(&["config", &format!("diff.opproof.{key}"), &driver]);
        this.0.write(".gitattributes", ATTRIBUTES).write("opproof.toml", CONFIGURATION);
        Some(this)
    }

    #[track_caller]
    fn git(&self, line: &str) -> Ran {
        self.git_with(&line.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn git_with(&self, arguments: &[&str]) -> Ran {
        let mut git = self.0.command("git");
        git.env("GIT_CONFIG_GLOBAL", self.0.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        Ran::of(git.args(arguments), b"").exits(0)
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -qm change");
    }

    fn write_version(&self, number: u8) -> &Self {
        self.0.assemble("-elf.aed", "zanzarah-aed", &format!("HeadBoneID {number}"));
        self.0.write("rules/protos/x.tab", format!("1400{number}\tobj_t_npc\n"));
        self.0.write("town/door.bin", [0xC2, number, 0x6B]);
        self.0.write("tower/door.bin", [0xE2, number, 0x6B]);
        self
    }
}

#[track_caller]
fn assert_listed(ran: Ran, number: u8) -> Ran {
    assert!(
        !ran.stdout.contains("No listing") && !ran.stdout.contains("as bytes"),
        "{}",
        ran.stdout
    );
    let ran = ran.prints(&format!("+HeadBoneID {number}")).prints(&format!("+proto 1400{number}"));
    ran.prints(&format!("rep #$0{number}")).prints(&format!("sep #$0{number}"))
}

#[test]
fn textconv_lists_files_that_only_their_folder_or_configuration_identifies() {
    let Some(repository) = Repository::with_driver("textconv", "textconv") else { return };
    repository.write_version(1).commit();
    repository.write_version(2).commit();
    repository.write_version(3);
    assert_listed(repository.git("diff"), 3).prints("-HeadBoneID 2");
    assert_listed(repository.git("-C town diff"), 3);
    assert_listed(assert_listed(repository.git("log -p"), 1), 2);
    for (folder, own, other) in [("town", "908000", "91A000"), ("tower", "91A000", "908000")] {
        let log = repository.git(&format!("log -p -- {folder}")).prints(own);
        assert!(!log.stdout.contains(other), "{}", log.stdout);
    }
}

#[test]
fn textconv_lists_files_that_have_been_deleted() {
    let Some(repository) = Repository::with_driver("textconv", "textconv") else { return };
    repository.write_version(1).commit();
    repository.git("rm -qr rules town tower");
    repository.commit();
    assert_listed(repository.git("log -p"), 1).prints("-proto 14001");
}

#[test]
fn an_external_diff_shows_edits_additions_removals_and_renames() {
    let Some(repository) = Repository::with_driver("command", "diff") else { return };
    repository.write_version(1).commit();
    repository.write_version(2);
    assert_listed(repository.git("diff"), 2)
        .prints("@@ $91:A000 @@ meaning")
        .prints("part at step");
    repository.commit();
    assert_listed(repository.git("log -p --ext-diff"), 1).prints("added: b/town/door.bin");

    let bones = "HeadBoneID 1\n".repeat(20);
    repository.0.assemble("old.aed", "zanzarah-aed", &bones);
    repository.commit();
    repository.git("rm -q old.aed town/door.bin");
    repository.0.assemble("new.aed", "zanzarah-aed", &(bones + "EffectBoneID 5"));
    repository.git("add -A");
    let ran = repository.git("diff --cached -M").prints("--- a/old.aed\n+++ b/new.aed");
    ran.prints("+EffectBoneID 5").prints("removed: a/town/door.bin");
}

#[test]
fn neither_damage_nor_a_wrong_configuration_aborts_a_log() {
    for (key, command) in [("textconv", "textconv"), ("command", "diff")] {
        let Some(repository) = Repository::with_driver(key, command) else { return };
        repository.write_version(1).commit();
        repository.0.write("-elf.aed", b"\xFF\x1b[2J").write("unknown.bin", b"\0\x01");
        repository.commit();
        let log = repository.git("log -p --ext-diff").prints("does not decode as zanzarah-aed");
        let log = log.prints("ff 1b 5b").prints("format is not known").prints("+HeadBoneID 1");
        assert!(!log.stdout.contains('\x1b'));
        repository.0.write("opproof.toml", "nonsense");
        repository.git("log -p --ext-diff").prints("c2 01 6b");
    }
}

#[test]
fn this_repository_keeps_the_line_ends_of_cases_and_lists_them() {
    let Some(scratch) = Repository::with_driver("textconv", "textconv") else { return };
    scratch.git("config core.autocrlf true");
    scratch.0.write(".gitattributes", fs::read(repository(".gitattributes")).unwrap());
    let (unix, windows) = ("corpus/a/protos/unix.tab", "corpus/a/protos/windows.tab");
    scratch.0.write(unix, "1\n").write(windows, "2\r\n");
    scratch.commit();
    fs::remove_dir_all(scratch.0.path("corpus")).unwrap();
    scratch.git("checkout -q .");
    assert_eq!([scratch.0.text(unix), scratch.0.text(windows)], ["1\n", "2\r\n"]);
    scratch.git("log -p").prints("+proto 1").prints("+proto 2");
}

#[test]
fn an_external_diff_shows_a_rename_or_a_new_mode_of_unchanged_bytes() {
    let Some(repository) = Repository::with_driver("command", "diff") else { return };
    repository.write_version(1).commit();
    repository.git("mv rules/protos/x.tab rules/protos/y.tab");
    repository.git("update-index --chmod=+x town/door.bin");
    let ran = repository.git("diff --cached -M");
    let ran = ran.prints("renamed from rules/protos/x.tab to rules/protos/y.tab");
    ran.prints("b/town/door.bin").prints("its mode changes from 100644 to 100755");
}
