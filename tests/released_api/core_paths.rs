//! Every public item that `opproof-core` had in version 1.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use opproof::core::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::toy::Toy;

fn core_bytes_items() {
    functions! {
        bytes::Reader::new = fn(&[u8]) -> bytes::Reader<'_>;
        bytes::Reader::starting_at = fn(&[u8], usize) -> bytes::Reader<'_>;
        bytes::Reader::offset = fn(&bytes::Reader<'_>) -> usize;
        bytes::Reader::rest = fn(&bytes::Reader<'_>) -> &[u8];
        bytes::Reader::take = fn(&mut bytes::Reader<'_>, usize, &str) -> Result<&[u8]>;
        bytes::Reader::array::<4> = fn(&mut bytes::Reader<'_>, &str) -> Result<[u8; 4]>;
        bytes::Reader::u8 = fn(&mut bytes::Reader<'_>, &str) -> Result<u8>;
        bytes::Reader::u16 = fn(&mut bytes::Reader<'_>, &str) -> Result<u16>;
        bytes::Reader::u32 = fn(&mut bytes::Reader<'_>, &str) -> Result<u32>;
        bytes::Reader::u64 = fn(&mut bytes::Reader<'_>, &str) -> Result<u64>;
        bytes::Reader::i32 = fn(&mut bytes::Reader<'_>, &str) -> Result<i32>;
        bytes::Reader::u32s::<4> = fn(&mut bytes::Reader<'_>, &str) -> Result<[u32; 4]>;
        bytes::Reader::count = fn(&mut bytes::Reader<'_>, usize, &str) -> Result<usize>;
        bytes::Reader::sized = fn(&mut bytes::Reader<'_>, &str) -> Result<&[u8]>;
        bytes::first_difference = fn(&[u8], &[u8]) -> Option<usize>;
    }
    methods! {
        <Vec<u8> as bytes::Put>::put = fn(&mut Vec<u8>, &[u8]) -> ();
        <Vec<u8> as bytes::Put>::put_u16 = fn(&mut Vec<u8>, u16) -> ();
        <Vec<u8> as bytes::Put>::put_u32 = fn(&mut Vec<u8>, u32) -> ();
        <Vec<u8> as bytes::Put>::put_u32s::<4> = fn(&mut Vec<u8>, [u32; 4]) -> ();
        <Vec<u8> as bytes::Put>::put_i32 = fn(&mut Vec<u8>, i32) -> ();
        <Vec<u8> as bytes::Put>::put_len = fn(&mut Vec<u8>, usize) -> ();
        <Vec<u8> as bytes::Put>::put_sized = fn(&mut Vec<u8>, &[u8]) -> ();
    }
    traits! {
        bytes::Reader<'_>: Clone, Debug, Send, Sync;
    }
}

fn core_flow_items() {
    functions! {
        flow::FlowNode::new = fn(u32, String) -> flow::FlowNode;
        flow::FlowNode::place = fn(&flow::FlowNode) -> String;
    }
    fields! {
        flow::Flow { nodes: Vec<flow::FlowNode>, entries: Vec<(String, usize)>, cut_short:
            Option<Error> }
        flow::FlowNode { within: Option<String>, at: u32, text: String, note: Option<String>, next:
            Vec<(usize, String)>, is_end: bool, is_data: bool }
    }
    traits! {
        flow::Flow: Clone, Debug, Default, Eq, PartialEq, Send, Sync;
        flow::FlowNode: Clone, Debug, Eq, PartialEq, Send, Sync;
    }
}

fn core_game_items() {
    functions! {
        game::Mod::new = fn(&[game::ModFile], &[PathBuf], &World) -> game::Mod<'_>;
        game::ModFile::new = fn(PathBuf, &'static str, Setting) -> game::ModFile;
        game::Rule::new = fn(&'static str, game::Severity, &'static str, &'static str, &'static str)
            -> game::Rule;
        game::Report::add = fn(&mut game::Report, &'static game::Rule, game::Place, String) -> &mut
            game::Finding;
        game::Report::note = fn(&mut game::Report, String) -> ();
        game::Place::new = fn(&Path, usize, String) -> game::Place;
        game::Reference::new = fn(&'static str, u32, String, &'static str, game::Place) ->
            game::Reference;
    }
    methods! {
        <Toy as game::Game>::name = fn(&Toy) -> &'static str;
        <Toy as game::Game>::rules = fn(&Toy) -> &'static [&'static game::Rule];
        <Toy as game::Game>::lint = fn(&Toy, &game::Mod<'_>, &mut game::Report) -> ();
        <Toy as game::Game>::references = fn(&Toy, &game::Mod<'_>) -> Vec<game::Reference>;
        <Toy as game::Game>::readers = fn(&Toy) -> &'static [game::Reader];
    }
    fields! {
        game::Mod<'_> { files: &[game::ModFile], roots: &[PathBuf], world: &World }
        game::ModFile { path: PathBuf, format: &'static str, setting: Setting }
        game::Rule { name: &'static str, severity: game::Severity, summary: &'static str, why:
            &'static str, mend: &'static str }
        game::Report { findings: Vec<game::Finding>, notes: Vec<String> }
        game::Finding { rule: &'static game::Rule, severity: game::Severity, place: game::Place,
            message: String, fold: Option<String> }
        game::Place { path: PathBuf, offset: usize, location: String }
        game::Reference { kind: &'static str, id: u32, subject: String, role: &'static str, place:
            game::Place }
    }
    traits! {
        game::Mod<'_>: Clone, Copy, Debug, Send, Sync;
        game::ModFile: Clone, Debug, Send, Sync;
        game::Rule: Debug, Eq, PartialEq, Send, Sync;
        game::Severity: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, Send, Serialize, Sync;
        game::Report: Debug, Default, Send, Sync;
        game::Finding: Clone, Debug, Send, Sync;
        game::Place: Clone, Debug, Eq, Ord, PartialEq, Send, Sync;
        game::Reference: Clone, Debug, Eq, Ord, PartialEq, Send, Sync;
    }
    let _: Option<game::Reader> = None;
    variants! { game::Severity: Error | Warning }
}

fn core_laws_items() {
    functions! {
        laws::Violation::new = fn(laws::Law, usize, String) -> laws::Violation;
        laws::Case::new = fn(&Codec, &[u8], &Options) -> laws::Case<'_>;
        laws::check = fn(&laws::Case<'_>) -> laws::Outcome;
        laws::bytes = fn(&Document<'_>, &[u8]) -> Result<(), laws::Violation>;
        laws::listing = fn(&Document<'_>, &[u8]) -> Result<(), laws::Violation>;
        laws::value::<Toy> = fn(&(), &[u8], &Options) -> Result<(), laws::Violation>;
    }
    fields! {
        laws::Violation { law: laws::Law, offset: usize, message: String, actual: Option<Vec<u8>> }
        laws::Rejection { kind: ErrorKind, offset: Option<usize> }
        laws::Case<'_> { codec: &Codec, bytes: &[u8], options: &Options, scenarios:
            &[trace::Scenario], expected: laws::Expected, site: Site<'_> }
        laws::Outcome { violation: Option<laws::Violation>, error: Option<Error>, survey:
            listing::Survey, listing: Option<String>, traces: Vec<Vec<laws::Traced>>, verdicts:
            Option<Verdicts> }
        laws::Traced { part: Option<String>, trace: trace::Trace }
    }
    traits! {
        laws::Law: Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, Send, Sync;
        laws::Violation: Clone, Debug, Display, Eq, PartialEq, Send, Sync;
        laws::Rejection: Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync;
        laws::Expected: Clone, Copy, Debug, Eq, PartialEq, Send, Sync;
        laws::Case<'_>: Clone, Copy, Debug, Send, Sync;
        laws::Outcome: Debug, Default, Send, Sync;
        laws::Traced: Clone, Debug, PartialEq, Send, Sync;
    }
    variants! { laws::Law: Total | Bytes | Value | Listing | Trace | Expect }
    variants! { laws::Expected: Valid | Rejected(_) | Anything }
}

fn core_limits_items() {
    functions! {
        limits::exceeded = fn(usize, &str, &str) -> Error;
    }
    let _: u64 = limits::FILE_BYTES;
    let _: usize = limits::NESTING;
    let _: usize = limits::RUN_BYTES;
    let _: usize = limits::DEFAULT_STEPS;
    let _: usize = limits::STEPS;
    let _: usize = limits::CONTAINER_STEPS;
    let _: usize = limits::WHOLE_LISTING_BYTES;
    let _: &[(u64, &str)] = limits::ALL;
}

fn core_listing_items() {
    functions! {
        listing::Line::blob = fn(&mut listing::Line<'_>, &mut Vec<u8>) -> Result<()>;
        listing::Line::name = fn(&listing::Line<'_>) -> &str;
        listing::Line::name_token = fn(&listing::Line<'_>) -> listing::Token<'_>;
        listing::Line::offset = fn(&listing::Line<'_>) -> usize;
        listing::Line::opens_block = fn(&listing::Line<'_>) -> bool;
        listing::Line::error = fn(&listing::Line<'_>, ErrorKind, String) -> Error;
        listing::Line::unknown::<&str> = fn(&listing::Line<'_>, &str, Vec<&str>) -> Error;
        listing::Line::arg = fn(&mut listing::Line<'_>, &str) -> Result<listing::Token<'_>>;
        listing::Line::optional_arg = fn(&mut listing::Line<'_>) -> Option<listing::Token<'_>>;
        listing::Line::named = fn(&mut listing::Line<'_>, &str) -> Option<listing::Token<'_>>;
        listing::Line::required = fn(&mut listing::Line<'_>, &str) -> Result<listing::Token<'_>>;
        listing::Line::named_or::<u8> = fn(&mut listing::Line<'_>, &str, u8, fn(&listing::Token<'_>)
            -> Result<u8>) -> Result<u8>;
        listing::Line::end = fn(&listing::Line<'_>) -> Result<()>;
        listing::RawLine::text = fn(&listing::RawLine<'_>) -> &str;
        listing::RawLine::offset = fn(&listing::RawLine<'_>) -> usize;
        listing::RawLine::skip = fn(&listing::RawLine<'_>, usize) -> listing::RawLine<'_>;
        listing::RawLine::tokens = fn(&listing::RawLine<'_>) -> Result<listing::Line<'_>>;
        listing::RawLine::joined_tokens = fn(&listing::RawLine<'_>, usize, u8) ->
            Result<listing::Line<'_>>;
        listing::Lister::blob = fn(&mut listing::Lister<'_>, &str, &[u8], tree::Mark) -> ();
        listing::Lister::options = fn(&listing::Lister<'_>) -> &Options;
        listing::Lister::site = fn(&listing::Lister<'_>) -> Site<'_>;
        listing::Lister::cursor = fn(&listing::Lister<'_>) -> usize;
        listing::Lister::seek = fn(&mut listing::Lister<'_>, usize) -> ();
        listing::Lister::indent = fn(&mut listing::Lister<'_>, usize) -> ();
        listing::Lister::derived = fn(&mut listing::Lister<'_>, &str, usize) -> ();
        listing::Lister::line = fn(&mut listing::Lister<'_>, &str) -> &mut listing::Lister<'_>;
        listing::Lister::joined_by = fn(&mut listing::Lister<'_>, char) -> &mut listing::Lister<'_>;
        listing::Lister::arg = fn(&mut listing::Lister<'_>, &str, listing::Atom<'_>) -> &mut
            listing::Lister<'_>;
        listing::Lister::named = fn(&mut listing::Lister<'_>, &str, listing::Atom<'_>) -> &mut
            listing::Lister<'_>;
        listing::Lister::named_if = fn(&mut listing::Lister<'_>, bool, &str, listing::Atom<'_>) ->
            &mut listing::Lister<'_>;
        listing::Lister::derived_field = fn(&mut listing::Lister<'_>, &str, std::ops::Range<usize>)
            -> &mut listing::Lister<'_>;
        listing::Lister::span = fn(&mut listing::Lister<'_>, std::ops::Range<usize>) -> &mut
            listing::Lister<'_>;
        listing::Lister::file_span = fn(&mut listing::Lister<'_>, std::ops::Range<usize>) -> &mut
            listing::Lister<'_>;
        listing::Lister::junk = fn(&mut listing::Lister<'_>, std::ops::Range<usize>) -> &mut
            listing::Lister<'_>;
        listing::Lister::opaque = fn(&mut listing::Lister<'_>, std::ops::Range<usize>) -> &mut
            listing::Lister<'_>;
        listing::Lister::spelling = fn(&mut listing::Lister<'_>) -> &mut listing::Lister<'_>;
        listing::Lister::means = fn(&mut listing::Lister<'_>, &str) -> &mut listing::Lister<'_>;
        listing::Lister::size = fn(&mut listing::Lister<'_>, usize) -> &mut listing::Lister<'_>;
        listing::Lister::mark = fn(&mut listing::Lister<'_>, tree::Mark) -> &mut
            listing::Lister<'_>;
        listing::Lister::about = fn(&mut listing::Lister<'_>, &str) -> &mut listing::Lister<'_>;
        listing::Lister::key = fn(&mut listing::Lister<'_>, &str) -> &mut listing::Lister<'_>;
        listing::Lister::op = fn(&mut listing::Lister<'_>, Op) -> &mut listing::Lister<'_>;
        listing::Lister::program = fn(&mut listing::Lister<'_>, &str) -> &mut listing::Lister<'_>;
        listing::Lister::comment = fn(&mut listing::Lister<'_>, &str) -> &mut listing::Lister<'_>;
        listing::Lister::warn = fn(&mut listing::Lister<'_>, &str) -> &mut listing::Lister<'_>;
        listing::Lister::open = fn(&mut listing::Lister<'_>) -> ();
        listing::Lister::close = fn(&mut listing::Lister<'_>) -> ();
        listing::Parser::end_offset = fn(&listing::Parser<'_>) -> usize;
        listing::Parser::lines = fn(&mut listing::Parser<'_>, fn(&mut listing::Parser<'_>, &mut
            listing::Line<'_>) -> Result<()>) -> Result<()>;
        listing::Parser::block = fn(&mut listing::Parser<'_>, &mut listing::Line<'_>, fn(&mut
            listing::Parser<'_>, &mut listing::Line<'_>) -> Result<()>) -> Result<()>;
        listing::Parser::raw_lines = fn(&mut listing::Parser<'_>, fn(&mut listing::Parser<'_>,
            listing::RawLine<'_>) -> Result<()>) -> Result<()>;
        listing::Parser::raw_block = fn(&mut listing::Parser<'_>, &mut listing::Line<'_>, fn(&mut
            listing::Parser<'_>, listing::RawLine<'_>) -> Result<()>) -> Result<()>;
        listing::Source::read = fn(&str) -> Result<listing::Source<'_>>;
        listing::Source::head = fn(&listing::Source<'_>) -> &listing::Head;
        listing::Source::override_options = fn(&mut listing::Source<'_>, &Options) -> ();
        listing::Token::offset = fn(&listing::Token<'_>) -> usize;
        listing::Token::word = fn(&listing::Token<'_>) -> &str;
        listing::Token::error = fn(&listing::Token<'_>, ErrorKind, String) -> Error;
        listing::Token::expected = fn(&listing::Token<'_>, &str) -> Error;
        listing::Token::int::<u8> = fn(&listing::Token<'_>) -> Result<u8>;
        listing::Token::flag = fn(&listing::Token<'_>) -> Result<bool>;
        listing::Token::choose::<&str> = fn(&listing::Token<'_>, &str, Vec<&str>) -> Result<usize>;
        listing::Token::list = fn(&listing::Token<'_>) -> _;
        listing::Token::bytes = fn(&listing::Token<'_>) -> Result<Vec<u8>>;
        listing::Token::array::<4> = fn(&listing::Token<'_>) -> Result<[u8; 4]>;
        listing::Token::text = fn(&listing::Token<'_>) -> Result<Vec<u8>>;
        listing::Token::string = fn(&listing::Token<'_>) -> Result<Cow<'_, str>>;
    }
    fields! {
        listing::Head { format: Option<String>, options: Options, part: Option<String> }
        listing::Survey { ops: Vec<(Op, usize)>, opaque_bytes: usize, warnings:
            Vec<listing::Warning>, programs: Vec<String> }
        listing::Warning { offset: usize, message: String }
    }
    traits! {
        listing::Atom<'_>: Clone, Copy, Debug;
        listing::Head: Clone, Debug, Default, Display, Eq, PartialEq, Send, Sync;
        listing::Line<'_>: Debug, Send, Sync;
        listing::RawLine<'_>: Clone, Copy, Debug, Send, Sync;
        listing::Lister<'_>: Debug, Send, Sync;
        listing::Survey: Clone, Debug, Default, PartialEq, Send, Sync;
        listing::Warning: Clone, Debug, Eq, PartialEq, Send, Sync;
        listing::Parser<'_>: Debug, Send, Sync;
        listing::Source<'_>: Debug, Send, Sync;
        listing::Token<'_>: Clone, Copy, Debug, Send, Sync;
    }
    variants! { listing::Atom: Int(_) | Hex(_, _) | Word(_) | Format(_) | Text(_) | Bytes(_) }
    let _: u32 = listing::VERSION;
}

fn core_mutate_items() {
    functions! {
        mutate::mutate = fn(&Codec, &[u8], &Options, &mut Dice<'_>) -> Vec<u8>;
    }
}

fn core_shrink_items() {
    functions! {
        shrink::shrink = fn(&Codec, &[u8], &Options, shrink::Judge<'_>) -> Vec<u8>;
        shrink::shrink_bytes = fn(&[u8], shrink::Judge<'_>) -> Vec<u8>;
    }
    let _: Option<shrink::Judge> = None;
}

fn core_text_items() {
    functions! {
        text::CodePage::decode = fn(text::CodePage, &[u8]) -> Option<Cow<'_, str>>;
        text::CodePage::lossy = fn(text::CodePage, &[u8]) -> Cow<'_, str>;
        text::CodePage::encode = fn(text::CodePage, &str, usize, &mut Vec<u8>) -> Result<()>;
        text::decode = fn(&[u8]) -> Result<Cow<'_, str>>;
        text::decode_listing = fn(&[u8]) -> Result<Cow<'_, str>>;
        text::position = fn(&str, usize) -> Position;
        text::printable = fn(&str) -> Cow<'_, str>;
        text::excerpt = fn(&str) -> String;
        text::nearest::<&str> = fn(&str, Vec<&str>) -> Option<String>;
    }
    traits! {
        text::CodePage: Clone, Copy, Debug, Default, Display, Eq, FromStr, Hash, PartialEq, Send,
            Sync;
    }
}

fn core_trace_items() {
    functions! {
        trace::Outside::choose = fn(&mut trace::Outside<'_>, &str, &[trace::Answer], fn() -> String)
            -> Result<usize, trace::Stop>;
        trace::Outside::next = fn(&mut trace::Outside<'_>, &str, &[trace::Answer]) ->
            Result<Option<usize>, trace::Stop>;
        trace::Outside::condition = fn(&mut trace::Outside<'_>, &str) -> Result<bool, trace::Stop>;
        trace::Outside::number = fn(&mut trace::Outside<'_>, &str, &[i64]) -> i64;
        trace::Outside::fact = fn(&mut trace::Outside<'_>, &str, &[trace::Answer]) ->
            Option<trace::Answer>;
        trace::Outside::holds = fn(&mut trace::Outside<'_>, &str, i64) -> bool;
        trace::Outside::draw = fn(&mut trace::Outside<'_>, u32, &[u32]) -> Result<u32, trace::Stop>;
        trace::explore = fn(&Document<'_>, &trace::Scenario, Site<'_>) ->
            Result<trace::Exploration>;
        trace::routes = fn(&Document<'_>, &trace::Scenario, Site<'_>) ->
            Result<Vec<trace::Scenario>>;
        trace::Log::step = fn(&mut trace::Log, &std::sync::Arc<str>, u32, Op) -> &mut trace::Log;
        trace::Log::step_at_address = fn(&mut trace::Log, &std::sync::Arc<str>, u32, Op) -> &mut
            trace::Log;
        trace::Log::operands = fn(&mut trace::Log, String) -> &mut trace::Log;
        trace::Log::way = fn(&mut trace::Log, &'static str) -> &mut trace::Log;
        trace::Log::not_modelled = fn(&mut trace::Log) -> &mut trace::Log;
        trace::Log::event = fn(&mut trace::Log, &'static str) -> &mut trace::Event;
        trace::Log::detail = fn(&mut trace::Log, &'static str, &'static str, trace::Datum) -> ();
        trace::Log::note = fn(&mut trace::Log, String) -> ();
        trace::Run::new = fn(Toy) -> trace::Run<'_>;
        trace::Run::finish = fn(trace::Run<'_>, &mut dyn trace::Answers, usize) -> trace::Trace;
        trace::Stop::new = fn(trace::End, String) -> trace::Stop;
        trace::Stop::finished = fn() -> trace::Stop;
        trace::Stop::fault = fn(String) -> trace::Stop;
        trace::Event::with = fn(&mut trace::Event, Cow<'static, str>, trace::Datum) -> &mut
            trace::Event;
        trace::Event::get = fn(&trace::Event, &str) -> Option<&trace::Datum>;
        trace::Step::place = fn(&trace::Step) -> String;
        trace::Scenario::parse = fn(&str) -> Result<trace::Scenario>;
        trace::Scenario::assignment = fn(&str) -> Result<trace::Scenario>;
        trace::Scenario::set = fn(&mut trace::Scenario, &str, toml::Value) -> &mut trace::Scenario;
        trace::Scenario::override_with = fn(&mut trace::Scenario, &trace::Scenario) -> ();
        trace::Scenario::get = fn(&trace::Scenario, &str) -> Option<&toml::Value>;
        trace::Scenario::is_empty = fn(&trace::Scenario) -> bool;
        trace::Scenario::seed = fn(&trace::Scenario) -> u64;
        trace::Scenario::max_steps = fn(&trace::Scenario) -> usize;
        trace::Scenario::part = fn(&trace::Scenario) -> Option<&str>;
        trace::Scenario::setup::<u8> = fn(&trace::Scenario) -> Result<u8>;
        trace::Scenario::answers = fn(&trace::Scenario) -> _;
    }
    methods! {
        <Toy as trace::Answers>::ask = fn(&mut Toy, &trace::Question<'_>) -> Option<trace::Answer>;
        <Toy as trace::Machine>::step = fn(&mut Toy, &mut trace::Outside<'_>, &mut trace::Log) ->
            Result<(), trace::Stop>;
        <Toy as trace::Machine>::outcome = fn(&Toy) -> Vec<String>;
    }
    fields! {
        trace::Exploration { outcomes: Vec<trace::PathOutcome>, unreached: Vec<flow::FlowNode>,
            states: usize, exhausted: Option<String> }
        trace::PathOutcome { scenario: trace::Scenario, end: trace::End, reason: String, last:
            Option<trace::Step>, steps: usize, changes: Vec<String>, is_endless: bool }
        trace::Start<'_> { options: &Options, scenario: &trace::Scenario, site: Site<'_> }
        trace::Stop { end: trace::End, reason: String }
        trace::Event { kind: &'static str, data: Vec<(Cow<'static, str>, trace::Datum)> }
        trace::Step { within: std::sync::Arc<str>, at: u32, is_address: bool, op: Op, operands:
            String, events: Vec<trace::Event>, way: Option<&'static str>, modelled: bool, failed:
            bool }
        trace::Trace { notes: Vec<String>, steps: Vec<trace::Step>, end: trace::End, reason: String
            }
    }
    traits! {
        trace::Answer: Clone, Debug, Display, Eq, Hash, PartialEq, Send, Sync;
        trace::Outside<'_>: Debug;
        trace::Question<'_>: Clone, Copy, Debug, Send, Sync;
        trace::Exploration: Clone, Debug, Send, Sync;
        trace::PathOutcome: Clone, Debug, Send, Sync;
        trace::Log: Debug, Send, Sync;
        trace::Run<'_>: Clone, Debug;
        trace::Start<'_>: Clone, Copy, Debug, Send, Sync;
        trace::Stop: Clone, Debug, Eq, PartialEq, Send, Sync;
        trace::Datum: Clone, Debug, Display, PartialEq, Send, Sync;
        trace::End: Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, Send, Serialize, Sync;
        trace::Event: Clone, Debug, Display, PartialEq, Send, Serialize, Sync;
        trace::Step: Clone, Debug, Display, PartialEq, Send, Serialize, Sync;
        trace::Trace: Clone, Debug, Display, PartialEq, Send, Serialize, Sync;
        trace::Scenario: Clone, Debug, Default, DeserializeOwned, Display, Send, Serialize, Sync;
    }
    variants! { trace::Answer: Int(_) | Bool(_) | Word(_) }
    variants! { trace::Question: Next { key: _, options: _, .. } | Fact { key: _, candidates: _, ..
    } | Holds { key: _, item: _, .. } | Draw { bound: _, distinct: _, .. } }
    variants! { trace::Datum: Int(_) | Hex(_, _) | Bool(_) | Text(_) }
    variants! { trace::End: Finished | Frames | Budget | Input | Outside | Unknown | Fault }
}

fn core_tree_items() {
    functions! {
        tree::Tree::locate = fn(&tree::Tree, usize) -> Option<tree::Located<'_>>;
        tree::Tree::locate_by_span = fn(&tree::Tree, usize) -> Option<tree::Located<'_>>;
        tree::Tree::walk = fn(&tree::Tree, &mut dyn FnMut(&[&tree::Node], &tree::Node)) -> ();
        tree::Node::title = fn(&tree::Node) -> String;
    }
    fields! {
        tree::Tree { listing: String, nodes: Vec<tree::Node>, survey: listing::Survey }
        tree::Node { name: String, about: String, key: Option<String>, text: String, lines:
            std::ops::Range<usize>, span: std::ops::Range<usize>, mark: tree::Mark, fields:
            Vec<tree::Field>, op: Option<Op>, program: Option<String>, children: Vec<tree::Node> }
        tree::Field { name: String, text: String, meaning: Option<String>, span:
            std::ops::Range<usize>, mark: tree::Mark }
        tree::Located<'_> { parents: Vec<&tree::Node>, node: &tree::Node, field:
            Option<&tree::Field> }
    }
    traits! {
        tree::Tree: Clone, Debug, Send, Sync;
        tree::Node: Clone, Debug, Default, Send, Sync;
        tree::Field: Clone, Debug, Eq, PartialEq, Send, Sync;
        tree::Mark: Clone, Copy, Debug, Default, Eq, Hash, PartialEq, Send, Sync;
        tree::Located<'_>: Clone, Debug, Display, Send, Sync;
    }
    variants! { tree::Mark: Meaning | Derived | Spelling | Junk | Opaque }
}

fn core_items() {
    functions! {
        Codec::of::<Toy> = fn() -> Codec;
        Codec::of_suite::<Toy> = fn() -> Codec;
        Codec::info = fn(&Codec) -> &Info;
        Codec::name = fn(&Codec) -> &'static str;
        Codec::type_name = fn(&Codec) -> &'static str;
        Codec::is_suite = fn(&Codec) -> bool;
        Codec::decode = fn(&Codec, &[u8], &Options) -> Result<Document<'_>>;
        Codec::parse = fn(&Codec, &str, &Options) -> Result<Document<'static>>;
        Codec::parse_source = fn(&Codec, &listing::Source<'_>, &Options) ->
            Result<Document<'static>>;
        Codec::insert = fn(&Codec, &[u8], &listing::Source<'_>, &Options) -> Result<Vec<u8>>;
        Codec::generate = fn(&Codec, &mut Dice<'_>) -> Generated;
        Codec::replay = fn(&Codec, &[u8], Option<Stepper<'_>>) -> Result<Verdicts>;
        Codec::step = fn(&Codec, &serde_json::Value) -> Result<serde_json::Value>;
        Codec::options_from_name = fn(&Codec, &str) -> Options;
        Codec::builtins = fn(&Codec) -> Vec<Builtin>;
        Codec::dictionary = fn(&Codec) -> Vec<Vec<u8>>;
        Dice::new = fn(&[u8]) -> Dice<'_>;
        Dice::entropy = fn(u64, u64) -> Vec<u8>;
        Dice::range::<u8> = fn(&mut Dice<'_>, std::ops::RangeInclusive<u8>) -> u8;
        Dice::below = fn(&mut Dice<'_>, usize) -> usize;
        Dice::one_in = fn(&mut Dice<'_>, usize) -> bool;
        Dice::pick::<u8> = fn(&mut Dice<'_>, &[u8]) -> &u8;
        Dice::u8 = fn(&mut Dice<'_>) -> u8;
        Dice::u16 = fn(&mut Dice<'_>) -> u16;
        Dice::u32 = fn(&mut Dice<'_>) -> u32;
        Dice::array::<4> = fn(&mut Dice<'_>) -> [u8; 4];
        Dice::bytes = fn(&mut Dice<'_>, std::ops::RangeInclusive<usize>) -> Vec<u8>;
        Dice::list::<u8> = fn(&mut Dice<'_>, std::ops::RangeInclusive<usize>, fn(&mut Dice<'_>) ->
            u8) -> Vec<u8>;
        Document::codec = fn(&Document<'_>) -> &Codec;
        Document::options = fn(&Document<'_>) -> &Options;
        Document::part = fn(&Document<'_>) -> Option<&str>;
        Document::encode = fn(&Document<'_>) -> Vec<u8>;
        Document::listing = fn(&Document<'_>, Site<'_>) -> String;
        Document::json = fn(&Document<'_>) -> String;
        Document::tree = fn(&Document<'_>, Site<'_>) -> tree::Tree;
        Document::survey = fn(&Document<'_>) -> listing::Survey;
        Document::select = fn(&Document<'_>, &str) -> Result<Document<'_>>;
        Document::start = fn(&Document<'_>, &trace::Scenario, Site<'_>) -> Result<trace::Run<'_>>;
        Document::trace = fn(&Document<'_>, &trace::Scenario, Site<'_>) -> Result<trace::Trace>;
        Document::flow = fn(&Document<'_>, &trace::Scenario, Site<'_>) -> Result<flow::Flow>;
        Document::pieces = fn(&Document<'_>, &mut dyn FnMut(Document<'_>)) -> bool;
        Error::new = fn(ErrorKind, usize, String) -> Error;
        Error::unknown_name::<&str> = fn(usize, &str, &str, Vec<&str>) -> Error;
        Error::kind = fn(&Error) -> ErrorKind;
        Error::offset = fn(&Error) -> usize;
        Error::message = fn(&Error) -> &str;
        Error::position = fn(&Error) -> Option<Position>;
        Error::within = fn(Error, &str) -> Error;
        Error::at = fn(Error, usize) -> Error;
        Error::located_in = fn(Error, &str) -> Error;
        Builtin::new = fn(&'static str, Vec<u8>, trace::Scenario) -> Builtin;
        Info::new = fn(&'static str, &'static str, &'static str) -> Info;
        Options::override_with = fn(&mut Options, &Options) -> ();
        Registry::add::<Toy> = fn(&mut Registry) -> ();
        Registry::add_suite::<Toy> = fn(&mut Registry) -> ();
        Registry::add_game = fn(&mut Registry, Toy) -> ();
        Registry::codecs = fn(&Registry) -> &[Codec];
        Registry::games = fn(&Registry) -> _;
        Registry::tables = fn(&Registry) -> Vec<&'static Table>;
        Registry::find = fn(&Registry, &str) -> Result<&Codec>;
        Registry::recognise = fn(&Registry, &Path) -> Option<&Codec>;
        registry = fn() -> Registry;
        Verdicts::record = fn(&mut Verdicts, usize, Op, Option<&'static str>, Option<String>) -> ();
        Verdicts::failures = fn(&Verdicts) -> _;
        Op::table = fn(Op) -> &'static Table;
        Op::index = fn(Op) -> usize;
        Op::row = fn(Op) -> &'static Row;
        Op::name = fn(Op) -> &'static str;
        Row::new = fn(String, u32, Behaviour) -> Row;
        Table::new = fn(&'static str, fn() -> Vec<Row>) -> Table;
        Table::carried_by = fn(&'static str, fn() -> Vec<Row>, Op) -> Table;
        Table::name = fn(&Table) -> &'static str;
        Table::carrier = fn(&Table) -> Option<Op>;
        Table::rows = fn(&Table) -> &[Row];
        Table::op = fn(&'static Table, usize) -> Op;
        Table::ops = fn(&'static Table) -> _;
        run_65816 = fn(&[u8], u64) -> [u16; 3];
        DirEntry::new = fn(PathBuf, bool) -> DirEntry;
        DirEntry::name = fn(&DirEntry) -> Cow<'_, str>;
        MemoryFiles::with = fn(MemoryFiles, PathBuf, Vec<u8>) -> MemoryFiles;
        Site::alone = fn() -> Site<'_>;
        Site::get = fn(Site<'_>) -> Option<(&World, &Path)>;
        World::new = fn(MemoryFiles, PathBuf) -> World;
        World::with = fn(World, &str, PathBuf) -> World;
        World::named = fn(&World, &str) -> _;
        World::site = fn(&World, &Path) -> Site<'_>;
        World::list = fn(&World, &Path) -> std::sync::Arc<Vec<DirEntry>>;
        World::read = fn(&World, &Path) -> Option<Vec<u8>>;
        World::child = fn(&World, &Path, &str) -> Option<DirEntry>;
        World::shared::<u8> = fn(&World, &Path, fn() -> u8) -> std::sync::Arc<u8>;
        World::show = fn(&World, &Path) -> String;
    }
    methods! {
        <Toy as Format>::info = fn() -> Info;
        <Toy as Format>::decode = fn(&[u8], &Options) -> Result<()>;
        <Toy as Format>::encode = fn(&(), &mut Vec<u8>) -> ();
        <Toy as Format>::show = fn(&(), &mut listing::Lister<'_>) -> ();
        <Toy as Format>::parse = fn(&mut listing::Parser<'_>, &Options) -> Result<()>;
        <Toy as Format>::generate = fn(&mut Dice<'_>, &mut Setting) -> ();
        <Toy as Format>::options_from_name = fn(&str, &mut Options) -> ();
        <Toy as Format>::select = fn(&(), &str, &Options) -> Result<()>;
        <Toy as Format>::part_shift = fn(&(), &str, &Options) -> Result<usize>;
        <Toy as Format>::insert = fn(&mut (), (), &str, &Options) -> Result<()>;
        <Toy as Format>::pieces = fn(&(), &mut dyn FnMut(())) -> bool;
        <Toy as Format>::start = fn(&(), &trace::Start<'_>) -> Result<trace::Run<'_>>;
        <Toy as Format>::flow = fn(&(), &trace::Start<'_>) -> Result<flow::Flow>;
        <Toy as Format>::builtins = fn() -> Vec<Builtin>;
        <Toy as Format>::dictionary = fn() -> Vec<Vec<u8>>;
        <Toy as Suite>::info = fn() -> Info;
        <Toy as Suite>::replay = fn(&[u8], Option<Stepper<'_>>, &mut Verdicts) -> Result<()>;
        <Toy as Suite>::step = fn(&serde_json::Value) -> Result<serde_json::Value>;
        <Toy as Suite>::generate = fn(&mut Dice<'_>) -> Vec<u8>;
        <Toy as Files>::list = fn(&Toy, &Path) -> Vec<DirEntry>;
        <Toy as Files>::read = fn(&Toy, &Path) -> Option<Vec<u8>>;
    }
    fields! {
        Generated { bytes: Vec<u8>, setting: Setting, violation: Option<laws::Violation> }
        Position { line: usize, column: usize }
        Builtin { name: &'static str, bytes: Vec<u8>, scenario: trace::Scenario }
        Info { name: &'static str, summary: &'static str, extension: &'static str, patterns:
            &'static [&'static str], tables: Vec<&'static Table>, runs: Runs, has_text: bool }
        Setting { options: Options, scenario: trace::Scenario }
        Options { origin: Option<u32>, entries: Vec<u32>, table: Option<u8>, code_page:
            Option<text::CodePage>, command_rows: Vec<String> }
        Verdict { offset: usize, op: Op, way: Option<&'static str>, mismatch: Option<String> }
        Verdicts { ran: Vec<Verdict>, skipped: usize }
        Row { name: String, code: u32, layout: String, summary: String, behaviour: Behaviour, ways:
            &'static [&'static str] }
        DirEntry { path: PathBuf, is_folder: bool }
    }
    traits! {
        Codec: Clone, Debug, Send, Sync;
        Generated: Clone, Debug, Send, Sync;
        Dice<'_>: Debug, Send, Sync;
        Document<'_>: Debug;
        Error: Clone, Debug, Display, Eq, PartialEq, Send, Sync;
        ErrorKind: Clone, Copy, Debug, DeserializeOwned, Display, Eq, Hash, PartialEq, Send,
            Serialize, Sync;
        Position: Clone, Copy, Debug, Eq, PartialEq, Send, Sync;
        Builtin: Clone, Debug, Send, Sync;
        Info: Clone, Debug, Send, Sync;
        Runs: Clone, Copy, Debug, Eq, PartialEq, Send, Sync;
        Setting: Clone, Debug, Default, Send, Sync;
        Options: Clone, Debug, Default, Eq, Hash, PartialEq, Send, Sync;
        Registry: Debug, Default, Send, Sync;
        Verdict: Clone, Debug, PartialEq, Send, Sync;
        Verdicts: Clone, Debug, Default, PartialEq, Send, Sync;
        Behaviour: Clone, Copy, Debug, Eq, PartialEq, Send, Sync;
        Op: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, Send, Sync;
        Row: Clone, Debug, Send, Sync;
        Table: Debug, Send, Sync;
        DirEntry: Clone, Debug, Eq, Ord, PartialEq, Send, Sync;
        MemoryFiles: Clone, Debug, Default, Send, Sync;
        Site<'_>: Clone, Copy, Debug, Default, Send, Sync;
        World: Debug, Send, Sync;
    }
    variants! { ErrorKind: Truncated | Signature | Version | Value | Mismatch | Trailing | Limit |
    Syntax | Name | Range | Encoding | Scenario | Part | Unsupported }
    let _: Option<Result<()>> = None;
    variants! { Runs: Nothing | Whole | Programs }
    let _: Option<Stepper> = None;
    variants! { Behaviour: Data | Modelled | Event | Faults | Stops }
}
