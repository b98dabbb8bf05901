//! The gate's decisions, through its public interface.
#![cfg(test)]

mod assistants;
mod coding;
mod roles;
mod rules;
mod script;
mod suites;
mod tools;
