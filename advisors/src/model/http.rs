//! What the two web APIs have in common: the address, the key, and a request that can go wrong.

use std::env;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use refactor_schemas::consulting::{AdviceSettings, Topic, is_plain_url};
use refactor_schemas::{Exit, Failure};
use serde_json::Value;
use ureq::http::{HeaderMap, Uri};
use ureq::tls::TlsConfig;
use ureq::{Agent, Error};

use super::{Retry, Trouble, without_keys};
use crate::answer::one_line;

const LONGEST_REPLY: u64 = 4 << 20;
/// These come with status 429, and no wait clears them.
const OUT_OF_FUNDS: [&str; 2] = ["insufficient_quota", "enforced_spend_limit_reached"];

pub struct Api {
    /// The maker's own, which needs a key and a model.
    pub hosted: &'static str,
    pub url_variable: &'static str,
    pub key_variable: &'static str,
    pub path: &'static str,
    pub headers: fn(key: Option<String>) -> Vec<(&'static str, String)>,
}

impl Api {
    pub fn url(&self, settings: &AdviceSettings, topic: Topic) -> Result<String, Failure> {
        let missing = |cause: String, next: &str| Err(Failure::new(Exit::Unavailable, cause, next));
        let chosen = Some(settings.url.clone()).filter(|url| !url.is_empty()).or(variable(self.url_variable));
        let base = chosen.as_deref().unwrap_or(self.hosted).trim_end_matches('/');
        if !is_plain_url(base) {
            return missing(format!("{} is no plain address.", self.url_variable), "Give one with no key or query.");
        }
        if base == self.hosted && variable(self.key_variable).is_none() {
            let next = "Export it, or set `advice.url` to a server of your own.";
            return missing(format!("{base} needs a key in {}.", self.key_variable), next);
        }
        if base == self.hosted && settings.model_for(topic).is_empty() {
            return missing(format!("{base} needs the name of a model."), "Set `advice.model`.");
        }
        // People give the base with and without the version.
        let path = if base.ends_with("/v1") { self.path.trim_start_matches("/v1") } else { self.path };
        Ok(format!("{base}{path}"))
    }

    pub fn post(&self, settings: &AdviceSettings, topic: Topic, body: &Value) -> Result<Value, Trouble> {
        let url = self.url(settings, topic).map_err(|failure| unreachable_server(&failure.cause, Retry::Never))?;
        let is_local = is_loopback(&url);
        let key = variable(self.key_variable).filter(|_| is_local || url.starts_with("https://"));
        let mut request = agent(settings, is_local).post(&url).content_type("application/json");
        for (name, value) in (self.headers)(key) {
            request = request.header(name, value);
        }
        let trouble = |error: Error| match error {
            Error::Timeout(_) => Trouble::timed_out(&settings.timeout),
            Error::Io(_) | Error::Protocol(_) => unreachable_server(&error.to_string(), Retry::Later(None)),
            _ => unreachable_server(&error.to_string(), Retry::Never),
        };
        let mut response = request.send(body.to_string()).map_err(trouble)?;
        let bytes = response.body_mut().with_config().limit(LONGEST_REPLY).read_to_vec().map_err(trouble)?;
        let text = without_keys(&bytes);
        let json: Value = serde_json::from_str(&text).unwrap_or_default();
        if response.status().is_success() {
            return Ok(json);
        }
        let words = json["error"]["message"].as_str().unwrap_or(&text);
        let trouble = Trouble::of_status(response.status().as_u16().into(), words, wait(response.headers()));
        if OUT_OF_FUNDS.iter().any(|code| text.contains(code)) {
            return Err(Trouble { retry: Retry::Never, remedy: "Raise the account's credit or limit.", ..trouble });
        }
        let is_final = response.headers().get("x-should-retry").is_some_and(|value| value == "false");
        Err(if is_final { Trouble { retry: Retry::Never, ..trouble } } else { trouble })
    }
}

/// A reply with status 200 that is not of this API at all.
pub fn foreign_reply() -> Trouble {
    unreachable_server("its reply is not one of this API", Retry::Never)
}

fn unreachable_server(why: &str, retry: Retry) -> Trouble {
    let problem = format!("the call failed: {}", one_line(&without_keys(why.as_bytes())));
    Trouble { problem, retry, remedy: "Check `advice.url`, and that the server is running." }
}

/// It follows no redirect, so that code and key go only where the person was told.
fn agent(settings: &AdviceSettings, is_local: bool) -> Agent {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is far lighter to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
        .timeout_global(Some(settings.time_limit()))
        .http_status_as_error(false)
        .max_redirects(0);
    if is_local { config.proxy(None) } else { config }.build().into()
}

fn variable(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

fn is_loopback(url: &str) -> bool {
    let is_own = |host: &str| host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback());
    url.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(|host| is_own(host.trim_matches(['[', ']']))))
}

fn wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |name: &str| Duration::try_from_secs_f64(header(name)?.parse().ok()?).ok();
    let until = || (DateTime::parse_from_rfc2822(header("retry-after")?).ok()?.to_utc() - Utc::now()).to_std().ok();
    seconds("retry-after-ms").map(|wait| wait / 1000).or_else(|| seconds("retry-after")).or_else(until)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hosted_service_is_not_called_without_a_key() {
        let (hosted, unset) = ("https://hosted.example", "A_VARIABLE_THAT_IS_NOT_SET");
        let api = Api { hosted, url_variable: unset, key_variable: unset, path: "/v1/ask", headers: |_| Vec::new() };
        let url = |url: &str| api.url(&AdviceSettings { url: url.into(), ..AdviceSettings::default() }, Topic::Names);
        assert!(url("").unwrap_err().cause.contains("needs a key"));
        assert_eq!(url("http://localhost/v1/").unwrap(), "http://localhost/v1/ask");
    }

    #[test]
    fn only_this_machine_counts_as_local() {
        let urls = ["http://localhost:1/v1", "http://127.0.0.1", "http://[::1]:1", "http://localhost.example/v1"];
        assert_eq!(urls.map(is_loopback), [true, true, true, false]);
    }
}
