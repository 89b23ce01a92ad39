//! The tools that write `config.yaml` from a configuration of their own.
