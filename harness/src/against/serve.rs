//! opproof as an adapter, so that one of its versions can be held against another.

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result, bail};
use opproof_base::{Codec, Error, ErrorKind, Registry, Runs, Site};
use serde_json::json;

use super::behaviour::{ops_json, steps_json};
use super::protocol::{Answer, AnswerStatus, Ask, Hello, Request, VERSION};
use crate::exit::ignore_closed_pipe;
use crate::{hex, panics};

/// Answers the requests on standard input until it is closed.
pub(crate) fn serve(registry: &Registry) -> Result<()> {
    let mut out = io::stdout().lock();
    for (index, line) in io::stdin().lock().lines().enumerate() {
        let request: Request = serde_json::from_str(&line.context("cannot read a request")?)
            .with_context(|| format!("line {} is no request", index + 1))?;
        let mut answer = match request.ask {
            Ask::Hello => serde_json::to_vec(&hello(registry)),
            _ => serde_json::to_vec(&answer(request, registry)),
        }?;
        answer.push(b'\n');
        ignore_closed_pipe(out.write_all(&answer).and_then(|()| out.flush()))?;
    }
    Ok(())
}

fn hello(registry: &Registry) -> Hello {
    let abilities = |codec: &Codec| match codec.info().runs {
        _ if codec.is_suite() => vec![Ask::Step],
        Runs::Nothing => vec![Ask::RoundTrip, Ask::Ops],
        _ => vec![Ask::RoundTrip, Ask::Ops, Ask::Trace],
    };
    let formats = registry.codecs().iter().map(|codec| (codec.name().into(), abilities(codec)));
    let name = Some(format!("opproof {}", env!("CARGO_PKG_VERSION")));
    Hello {
        version: VERSION,
        name,
        formats: formats.collect(),
        unknown_abilities: Default::default(),
    }
}

fn answer(request: Request, registry: &Registry) -> Answer {
    let id = request.id;
    let (status, message) = match panics::catch(|| work(request, registry)) {
        Ok(Ok(answer)) => return Answer { id, ..answer },
        Ok(Err(error)) => match error.downcast_ref::<Error>().map(Error::kind) {
            None | Some(ErrorKind::Unsupported) => (AnswerStatus::Unsupported, error.to_string()),
            Some(_) => (AnswerStatus::Rejected, error.to_string()),
        },
        Err(panic) => (AnswerStatus::Crashed, panic),
    };
    Answer { id, status, message: Some(message), ..Answer::default() }
}

fn work(request: Request, registry: &Registry) -> Result<Answer> {
    let codec = registry.find(&request.format).ok().context("this format is not known")?;
    let mut answer = Answer::default();
    if request.ask == Ask::Step {
        answer.state = Some(codec.step(&request.initial.unwrap_or(json!(null)))?);
        return Ok(answer);
    }
    let options = request.known_options()?;
    let bytes = request.hex.as_deref().and_then(hex::decode).context("the request has no `hex`")?;
    let document = codec.decode(&bytes, &options)?;
    match request.ask {
        Ask::Read => {}
        Ask::RoundTrip => answer.hex = Some(hex::encode(&document.encode())),
        Ask::Ops => answer.ops = Some(ops_json(&document.survey())),
        Ask::Trace => {
            let trace = document.trace(&request.scenario.unwrap_or_default(), Site::alone())?;
            (answer.steps, answer.end) = (Some(steps_json(&trace)), Some(trace.end.to_string()));
        }
        Ask::Hello | Ask::Step | Ask::Unknown => bail!("this request is not known"),
    }
    Ok(answer)
}
