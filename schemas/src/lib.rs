//! Message and settings types, their JSON Schemas and the validator.

pub mod advice;
pub mod change;
pub mod code;
pub mod consulting;
mod digest;
mod failure;
pub mod jobs;
pub mod message;
pub mod needs;
pub mod scenario;
pub mod session;
pub mod settings;
pub mod validate;

pub use digest::Digest;
pub use failure::{Exit, Failure};
