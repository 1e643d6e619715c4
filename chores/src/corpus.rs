//! `cargo xtask corpus fetch`: real files from public repositories, pinned and checked.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use opproof_harness::Status;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::shell;

/// Manages the real files that OPPROOF_REAL can name
#[derive(Debug, Subcommand)]
pub(crate) enum Corpus {
    /// Downloads the files of a manifest, and checks their digests
    Fetch {
        /// The manifest [default: xtask/real-data.toml]
        #[arg(long, value_name = "FILE")]
        manifest: Option<PathBuf>,
        /// The folder to fill [default: real, which git ignores]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    version: u32,
    source: Vec<Upstream>,
    /// The text of each `opproof.toml`, by its folder.
    #[serde(default)]
    configuration: BTreeMap<PathBuf, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Upstream {
    repository: String,
    commit: String,
    /// Who made the files, and on what terms.
    credit: String,
    /// The folder of the repository that `files` start from.
    from: String,
    /// Globs, as git reads them, in any letter case.
    files: Vec<String>,
    /// The folder that they go to. It holds no other source's files.
    to: PathBuf,
    /// The digest of what `sha256sum` prints for the files, sorted by path.
    sha256: String,
}

impl Corpus {
    pub(crate) fn run(self) -> Result<Status> {
        let Self::Fetch { manifest, output } = self;
        let path = manifest.unwrap_or_else(|| shell::root().join("xtask/real-data.toml"));
        let manifest = Manifest::read(&path).with_context(|| path.display().to_string())?;
        let output = output.unwrap_or_else(|| shell::root().join("real"));
        fs::create_dir_all(&output).with_context(|| format!("cannot make {}", output.display()))?;
        // Game data must never be committed, wherever the folder is.
        if fs::read_dir(&output)?.next().is_none() {
            fs::write(output.join(".gitignore"), "*\n")?;
        }

        let mut is_complete = true;
        for source in &manifest.source {
            match source.fetch(&output) {
                Ok(done) => println!("{}: {done} ({})", source.to.display(), source.credit),
                Err(error) => {
                    eprintln!("error: {}: {error:#}", source.repository);
                    is_complete = false;
                }
            }
        }
        for (folder, text) in &manifest.configuration {
            let path = output.join(folder).join("opproof.toml");
            fs::create_dir_all(output.join(folder))?;
            if !path.exists() {
                fs::write(path, text)?;
            } else if fs::read(&path)? != text.as_bytes() {
                eprintln!("error: {} differs; remove it to get the manifest's", path.display());
                is_complete = false;
            }
        }
        println!("to replay these files, set OPPROOF_REAL to {}", output.display());
        Ok(Status::of(is_complete))
    }
}

impl Manifest {
    fn read(path: &Path) -> Result<Self> {
        let manifest: Self = toml::from_str(&opproof_base::text::decode(&fs::read(path)?)?)?;
        ensure!(manifest.version == 1, "this is version {}, and not 1", manifest.version);
        let sources = manifest.source.iter();
        for folder in sources.clone().map(|source| &source.to).chain(manifest.configuration.keys())
        {
            let mut parts = folder.components().peekable();
            let leads_down =
                parts.peek().is_some() && parts.all(|p| matches!(p, Component::Normal(_)));
            ensure!(leads_down, "`{}` is no folder below the one to fill", folder.display());
        }
        for Upstream { commit, .. } in sources {
            let is_whole = commit.len() >= 40 && commit.chars().all(|c| c.is_ascii_hexdigit());
            ensure!(is_whole, "`{commit}` is not the whole id of a commit");
        }
        Ok(manifest)
    }
}

impl Upstream {
    /// Puts the files in place, but only once all are there and right.
    fn fetch(&self, output: &Path) -> Result<&'static str> {
        let target = output.join(&self.to);
        if target.exists() {
            let is_right = digest(&target)? == self.sha256;
            ensure!(is_right, "{} holds other files; remove it to fetch it anew", target.display());
            return Ok("already there");
        }
        let clone = tempfile::tempdir_in(output)?;
        let git =
            |words: &[&str]| shell::run(shell::command("git").current_dir(&clone).args(words));
        git(&["init", "--quiet", "--template="])?;
        // Whatever the repository or the user has set, the files must come as they are stored.
        fs::create_dir_all(clone.path().join(".git/info"))?;
        fs::write(clone.path().join(".git/info/attributes"), "* -text -filter -ident\n")?;
        git(&["remote", "add", "--", "origin", &self.repository])?;
        eprintln!("{}: fetching the list of files from {}", self.to.display(), self.repository);
        git(&["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", &self.commit])?;
        let globs: Vec<_> =
            self.files.iter().map(|g| format!(":(glob,icase){}/{g}", self.from)).collect();
        git(&["read-tree", &self.commit])?;
        self.fetch_blobs(clone.path(), &globs)?;
        let checkout = ["-c", "core.symlinks=false", "checkout", "--quiet", &self.commit, "--"];
        git(&checkout.into_iter().chain(globs.iter().map(String::as_str)).collect::<Vec<_>>())?;

        let fetched = clone.path().join(&self.from);
        let actual = digest(&fetched)?;
        ensure!(actual == self.sha256, "the files have the digest {actual}, not {}", self.sha256);
        fs::create_dir_all(target.parent().unwrap_or(output))?;
        fs::rename(fetched, target)?;
        Ok("fetched")
    }

    /// Asks for the content of all wanted files at once. A checkout would ask for each on its own.
    fn fetch_blobs(&self, clone: &Path, globs: &[String]) -> Result<()> {
        let git = || {
            let mut git = shell::command("git");
            git.current_dir(clone);
            git
        };
        let listed = git().args(["ls-files", "--stage", "--"]).args(globs).output()?;
        // Each line is `MODE ID STAGE<tab>PATH`.
        let listed = String::from_utf8_lossy(&listed.stdout);
        let ids: Vec<_> = listed.lines().filter_map(|line| line.split(' ').nth(1)).collect();
        ensure!(!ids.is_empty(), "no file in {} matches {}", self.from, self.files.join(", "));
        eprintln!("{}: fetching {} files", self.to.display(), ids.len());

        let wanted = clone.join(".git/wanted");
        fs::write(&wanted, ids.join("\n") + "\n")?;
        // These are the flags with which git itself fetches missing blobs. It shows the progress.
        let fetch = "-c fetch.negotiationAlgorithm=noop fetch origin --no-tags \
            --no-write-fetch-head --recurse-submodules=no --filter=blob:none --stdin";
        shell::run(git().args(fetch.split_whitespace()).stdin(fs::File::open(wanted)?))
    }
}

fn digest(folder: &Path) -> Result<String> {
    let hex = |bytes: &[u8]| Sha256::digest(bytes).iter().map(|b| format!("{b:02x}")).collect();
    let mut files: BTreeMap<String, String> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            files.insert(name, hex(&fs::read(&path)?));
        }
    }
    Ok(hex(files
        .iter()
        .map(|(name, sum)| format!("{sum}  {name}\n"))
        .collect::<String>()
        .as_bytes()))
}
