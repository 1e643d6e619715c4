//! The flags that name a game's other files. Each `Game` says which it has.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches};
use opproof_base::{Codec, Registry, World};
use walkdir::WalkDir;

use crate::BuiltIn;
use crate::disk::{self, Disk};
use crate::exit::warn;
use crate::members::check_named_archive;

/// The id of the group that these flags form, by which the commands that take them are known.
const GROUP: &str = "world";

/// Each path that the user named, with the name of its flag.
#[derive(Debug, Clone, Default)]
pub(crate) struct WorldFlags(Vec<(String, PathBuf)>);

impl WorldFlags {
    /// The disk with the named folders. Paths in messages start from the current folder.
    pub(crate) fn world(&self) -> Result<World> {
        self.world_from(&disk::absolute(Path::new(".")))
    }

    /// The disk with the named folders. Paths in messages start from `base`.
    pub(crate) fn world_from(&self, base: &Path) -> Result<World> {
        self.0.iter().try_fold(World::new(Disk, base), |world, (role, path)| {
            let opened = match path.is_dir() {
                true => path.read_dir().map(drop),
                false => path.metadata().map(drop),
            };
            opened.with_context(|| format!("--{role}: cannot read {}", disk::show(path)))?;
            Ok(world.with(role, disk::absolute(path)))
        })
    }

    /// Warns of each flag that belongs to a game of which none of `formats` is, and of each folder
    /// that holds nothing that its flag looks for.
    pub(crate) fn warn_of_unused<'c>(
        &self,
        formats: impl IntoIterator<Item = &'c Codec>,
        registry: &Registry,
    ) {
        let formats: BTreeSet<_> = formats.into_iter().map(Codec::name).collect();
        let games = registry.games().filter(|game| formats.iter().any(|f| game.has_format(f)));
        let used: Vec<_> = games.flat_map(|game| game.path_flags()).collect();
        let find = |role: &str| used.iter().find(|flag| flag.name == role);
        let typed: BTreeSet<_> = self.0.iter().map(|(role, _)| role.as_str()).collect();
        for flag in typed.into_iter().filter(|flag| find(flag).is_none()) {
            warn(format_args!("--{flag} does nothing, since no file here is of its game"));
        }
        for (role, path) in self.0.iter().filter(|(_, path)| path.is_dir()) {
            let wanted = find(role).map_or(&[][..], |flag| flag.extensions);
            if !wanted.is_empty() && !holds_any(path, wanted) {
                let (folder, kinds) = (disk::show(path), wanted.join(" or ."));
                warn(format_args!(
                    "--{role} {folder} does nothing, since it holds no .{kinds} file"
                ));
            }
        }
    }

    /// The words that give these flags again.
    pub(crate) fn words(&self) -> Vec<String> {
        self.0.iter().flat_map(|(role, path)| [format!("--{role}"), disk::show(path)]).collect()
    }
}

/// Whether a file with one of these extensions lies in a folder or below it.
fn holds_any(folder: &Path, extensions: &[&str]) -> bool {
    WalkDir::new(folder).follow_links(true).into_iter().flatten().any(|entry| {
        let found = entry.path().extension().unwrap_or_default();
        extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}

/// Adds the flags of a registry's games to a command that takes such flags, and still lacks them.
pub(super) fn add_games(mut command: Command, registry: &Registry) -> Command {
    if !command.get_groups().any(|group| group.get_id() == GROUP) {
        return command;
    }
    for flag in registry.games().flat_map(|game| game.path_flags()) {
        if !command.get_arguments().any(|known| known.get_long() == Some(flag.name)) {
            let arg =
                Arg::new(flag.name).long(flag.name).value_name(flag.value_name).help(flag.help);
            let formats = registry.codecs().to_vec();
            let check = move |path: PathBuf| check_named_archive(&path, &formats).map(|()| path);
            let parser = PathBufValueParser::new().try_map(check);
            let arg = arg.action(ArgAction::Append).value_parser(parser);
            command = command.arg(arg.group(GROUP).help_heading("Other files of the game"));
        }
    }
    command
}

impl Args for WorldFlags {
    /// Clap hands over no registry here, as when an xtask flattens a command into its own. So
    /// this adds the flags of the built-in games, and [`add_games`] those of any other.
    fn augment_args(command: Command) -> Command {
        let command = command.group(ArgGroup::new(GROUP).multiple(true));
        match BuiltIn::get() {
            Some(built_in) => add_games(command, &built_in.registry),
            None => command,
        }
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for WorldFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut roles: Vec<_> = matches.get_many::<clap::Id>(GROUP).into_iter().flatten().collect();
        roles.sort();
        roles.dedup();
        let paths = |role: &clap::Id| {
            let paths = matches.get_many::<PathBuf>(role.as_str()).into_iter().flatten();
            paths.map(|path| (role.to_string(), path.clone())).collect::<Vec<_>>()
        };
        Ok(Self(roles.into_iter().flat_map(paths).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
