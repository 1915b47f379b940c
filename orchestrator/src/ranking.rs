//! Where to start: complexity, weighted by how often the file changes and by the lack of tests.

use std::collections::HashMap;

use refactor_engine::Scanned;
use refactor_schemas::code::Target;
use serde::Serialize;

/// A mention is no net, so it only halves the need for one.
const WEIGHT_IF_TESTED: f64 = 0.5;

#[derive(Serialize)]
pub struct Ranked {
    #[serde(flatten)]
    pub function: Scanned,
    /// The commits that changed its file.
    pub churn: u32,
    pub score: f64,
    pub pin: Pin,
}

/// What pinning it takes.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pin {
    AsItIs,
    WithStandIns,
    ThroughCallers,
    AfterASeam,
}

/// Highest first.
pub fn rank(functions: Vec<Scanned>, churn: &HashMap<String, u32>) -> Vec<Ranked> {
    let mut ranked: Vec<_> = functions.into_iter().map(|function| Ranked::of(function, churn)).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

impl Ranked {
    fn of(function: Scanned, churn: &HashMap<String, u32>) -> Self {
        let churn = churn.get(&function.path).copied().unwrap_or(0);
        // By the logarithm, or each trivial function of a busy file would outrank the rest.
        let weight = (1.0 + f64::from(churn.max(1)).log2()) * if function.tested { WEIGHT_IF_TESTED } else { 1.0 };
        let pin = match (function.blockers.is_empty(), function.needs_an_edit) {
            (_, true) => Pin::AfterASeam,
            _ if function.is_private => Pin::ThroughCallers,
            (true, _) => Pin::AsItIs,
            (false, _) => Pin::WithStandIns,
        };
        Self { score: (f64::from(function.complexity) * weight * 10.0).round() / 10.0, churn, pin, function }
    }

    pub fn target(&self) -> Target {
        Target { path: self.function.path.clone(), symbol: Some(self.function.name.clone()) }
    }
}
