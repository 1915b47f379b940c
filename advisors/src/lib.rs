//! Answers to typed questions, such as what to call a variable.
