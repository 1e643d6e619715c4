//! `--adapter`: one child that answers request after request, and is replaced when it fails.

use opproof_base::text::excerpt;
use serde::de::DeserializeOwned;

use super::Verdict;
use super::protocol::{Answer, AnswerStatus, Ask, Hello, Request};
use super::tool::{Fault, Tool};
use crate::process::{Allowance, Event, Piped};

/// An answer may have four times the size of its request, plus this number of bytes.
const SPARE_ANSWER: usize = 32 << 20;

pub(super) struct Adapter<'t> {
    tool: &'t Tool,
    child: Option<Child>,
    last_id: u64,
}

struct Child {
    process: Piped,
    /// What it has written and we have not yet taken.
    unread: Vec<u8>,
}

impl<'t> Adapter<'t> {
    pub(super) fn new(tool: &'t Tool) -> Self {
        Self { tool, child: None, last_id: 0 }
    }

    /// Starts a child, and asks what it can do.
    pub(super) fn greet(&mut self) -> Result<Hello, Fault> {
        let (child, hello) = Child::start(self.tool)?;
        self.child = Some(child);
        Ok(hello)
    }

    /// The answer, if its status is `ok`. A child that breaks the protocol is not asked again.
    pub(super) fn ask(&mut self, mut request: Request) -> Result<Answer, Fault> {
        let mut child = match self.child.take() {
            Some(child) => child,
            None => Child::start(self.tool)?.0,
        };
        self.last_id += 1;
        request.id = self.last_id;
        let answer: Answer = child.exchange(&request, self.tool)?;
        if answer.id != request.id {
            return Err(Fault::crashed("its answer does not have the `id` of the request"));
        }
        self.child = Some(child);
        let verdict = match answer.status {
            AnswerStatus::Ok => return Ok(answer),
            AnswerStatus::Rejected => Verdict::Rejected,
            AnswerStatus::Crashed => Verdict::Crashed,
            AnswerStatus::Unsupported => Verdict::Unsupported,
        };
        Err(Fault::new(verdict, answer.message.unwrap_or_default()))
    }
}

impl Drop for Adapter<'_> {
    fn drop(&mut self) {
        self.child.take().into_iter().for_each(|child| child.process.dismiss());
    }
}

impl Child {
    fn start(tool: &Tool) -> Result<(Self, Hello), Fault> {
        let process = tool.start(|command| _ = command.args(&tool.arguments))?;
        let mut child = Self { process, unread: Vec::new() };
        let hello = child.exchange(&Request::new(Ask::Hello, ""), tool).map_err(|fault| {
            Fault::new(fault.verdict, format!("before its hello: {}", fault.message))
        })?;
        Ok((child, hello))
    }

    fn exchange<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        tool: &Tool,
    ) -> Result<T, Fault> {
        let mut line = serde_json::to_vec(request).map_err(|e| Fault::crashed(e.to_string()))?;
        line.push(b'\n');
        let limit = line.len().saturating_mul(4).saturating_add(SPARE_ANSWER);
        self.process.send(line);
        let line = self.read_line(limit, tool)?;
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line);
        serde_json::from_slice(line).map_err(|error| {
            let start = String::from_utf8_lossy(&line[..line.len().min(256)]);
            Fault::crashed(match error.is_data() {
                true => format!("its answer breaks the protocol: {error}"),
                false => format!("its answer is not JSON: `{}`", excerpt(start.trim())),
            })
        })
    }

    fn read_line(&mut self, limit: usize, tool: &Tool) -> Result<Vec<u8>, Fault> {
        let (mut allowance, mut searched) = (Allowance::new(tool.timeout), 0);
        loop {
            if let Some(end) = memchr::memchr(b'\n', &self.unread[searched..]) {
                let rest = self.unread.split_off(searched + end + 1);
                return Ok(std::mem::replace(&mut self.unread, rest));
            }
            searched = self.unread.len();
            if searched > limit {
                return Err(Fault::flooded());
            }
            match self.process.next(&mut allowance) {
                Event::Wrote(bytes) => self.unread.extend(bytes),
                Event::Ended(status) => return Err(Fault::died(status, &self.process)),
                Event::TimedOut => return Err(tool.timed_out()),
                Event::Nothing => {}
            }
        }
    }
}
