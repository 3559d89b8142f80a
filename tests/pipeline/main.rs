//! The stages, the command and the C interface, on tiny checkpoints. They are one program to keep linking short.

mod alignment;
mod approximate;
mod bad_input;
mod bounded_memory;
mod c_arguments;
mod c_interface;
mod c_stability;
mod catalogues;
mod checkpoints;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod compatibility;
mod embedding;
mod growth;
mod left_out;
mod lexicon;
mod memories;
mod mining;
mod outputs;
mod phrase_based;
mod projection;
mod reading;
mod released;
mod resuming;
mod retrieval;
mod round_trips;
mod segments;
mod sharding;
mod sheets;
mod terminology;
mod trained_aligners;
mod translation;
mod whole_words;
mod word_vectors;
