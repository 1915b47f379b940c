//! The SDK's own compiler, as the engine asks it.

use refactor_schemas::Failure;

use super::CSharp;
use super::toolchain::tool::launch_installed;
use crate::compiler::Compiler;
use crate::toolchain::Launch;

impl Compiler for CSharp {
    fn launch(&self) -> Result<Launch, Failure> {
        launch_installed("analyse")
    }
}
