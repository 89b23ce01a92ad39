//! What is built on top of an analysis. Each feature imports only from those listed before it.

pub mod compare;

mod guard;

pub mod convert;

pub mod fix;

pub mod assist;

pub mod share;

pub mod repository;
