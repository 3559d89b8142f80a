//! The stages, the command and the C interface, on tiny checkpoints. They are one program to keep linking short.

mod adapters;
mod alignment;
mod approximate;
mod bad_input;
mod bounded_memory;
mod c_arguments;
mod c_interface;
mod c_stability;
mod catalogues;
mod checkpoints;
mod cleaning;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod compatibility;
mod documents;
#[cfg(feature = "hub")]
mod downloads;
mod embedding;
mod exports;
mod growth;
mod layering;
mod left_out;
mod lexicon;
mod lexicon_files;
mod line_ranges;
#[cfg(feature = "hub")]
mod loopback_hub;
mod memories;
mod mining;
mod other_builds;
mod outputs;
mod phrase_based;
mod projection;
mod reading;
mod released;
mod requests;
mod resuming;
mod retrieval;
mod round_trips;
mod segments;
mod sharding;
mod sheets;
mod tags;
mod termbases;
mod terminology;
mod trained_aligners;
mod translation;
mod whole_words;
mod word_vectors;
