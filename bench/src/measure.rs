//! Times two pieces of work in turns, and holds their ratio against a target.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Result;

/// The fewest runs of each side, and the least time for both together.
const ROUNDS: usize = 7;
const DURATION: Duration = Duration::from_secs(2);

/// One row of the report.
pub(crate) struct Figure {
    pub(crate) work: String,
    pub(crate) ours: Quantity,
    pub(crate) baseline: (&'static str, Quantity),
    pub(crate) target: Target,
}

#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    Time(Duration),
    Bytes(u64),
    Count(u64),
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The baseline takes at least this many times as much.
    Faster(f64),
    /// We take at most this many times as much as the baseline.
    AtMost(f64),
    /// We get at least this many times as much done as the baseline.
    AtLeast(f64),
}

impl Figure {
    pub(crate) const HEAD: &str =
        "| Work | opproof | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|";

    /// Takes the best time of each side, since noise only ever adds time.
    pub(crate) fn timed(
        work: impl Into<String>,
        mut ours: impl FnMut() -> Result<()>,
        (name, mut baseline): (&'static str, impl FnMut() -> Result<()>),
        target: Target,
    ) -> Result<Self> {
        let (started, mut rounds, mut best) = (Instant::now(), 0, [Duration::MAX; 2]);
        while rounds < ROUNDS || started.elapsed() < DURATION {
            best = [best[0].min(time(&mut ours)?), best[1].min(time(&mut baseline)?)];
            rounds += 1;
        }
        let [ours, baseline] = best.map(Quantity::Time);
        Ok(Self { work: work.into(), ours, baseline: (name, baseline), target })
    }

    pub(crate) fn is_met(&self) -> bool {
        match self.target {
            Target::Faster(times) | Target::AtLeast(times) => self.ratio() >= times,
            Target::AtMost(times) => self.ratio() <= times,
        }
    }

    fn ratio(&self) -> f64 {
        let (ours, baseline) = (self.ours.amount(), self.baseline.1.amount());
        if matches!(self.target, Target::Faster(_)) { baseline / ours } else { ours / baseline }
    }
}

pub(crate) fn time(work: &mut impl FnMut() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work().map(|()| started.elapsed())
}

impl Quantity {
    fn amount(self) -> f64 {
        match self {
            Self::Time(time) => time.as_secs_f64(),
            Self::Bytes(count) | Self::Count(count) => count as f64,
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, ours, baseline: (name, baseline), target } = self;
        let at_most = |times: &f64| format!("at most {}", (times * 100.0).round() / 100.0);
        let (unit, target) = match (target, ours) {
            (Target::Faster(times), _) => ("as fast", format!("at least {times}")),
            (Target::AtLeast(times), _) => ("as many", format!("at least {times}")),
            (Target::AtMost(times), Quantity::Time(_)) => ("as long", at_most(times)),
            (Target::AtMost(times), _) => ("as much", at_most(times)),
        };
        let (ratio, met) = (self.ratio(), if self.is_met() { "yes" } else { "NO" });
        write!(
            f,
            "| {work} | {ours} | {name}: {baseline} | {ratio:.2} times {unit} | {target} | {met} |"
        )
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{time:.1?}"),
            Self::Bytes(bytes) => write!(f, "{} MiB", bytes >> 20),
            Self::Count(count) => write!(f, "{count}"),
        }
    }
}
