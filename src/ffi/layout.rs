//! Where each option lies in C's option structs. The header is written from this, and callers' structs are read by it.

use std::sync::LazyLock;

use crate::api::options::{DECLARATIONS, Declaration, Kind, Step, declaration};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    Options,
    ModelOptions,
    FileOptions,
}

#[derive(Clone, Copy)]
pub enum Member {
    Value(&'static Declaration),
    /// Nonzero if the value after it is given.
    Presence(&'static Declaration),
    /// Four bytes of padding, which must be zero.
    Reserved,
}

pub struct Layout {
    /// After `struct_size`, each with its offset.
    pub members: Vec<(Member, usize)>,
    pub size: usize,
}

impl Member {
    /// Its size and alignment, where pointers have so many bytes.
    fn size_and_alignment(self, pointer: usize) -> (usize, usize) {
        match self {
            Self::Value(option) => match option.kind {
                Kind::LargeCount => (size_of::<u64>(), align_of::<u64>()),
                Kind::Text | Kind::Path | Kind::Handle(_) => (pointer, pointer),
                _ => (4, 4),
            },
            _ => (4, 4),
        }
    }
}

impl Record {
    pub const ALL: [Self; 3] = [Self::Options, Self::ModelOptions, Self::FileOptions];

    /// In the order of the struct: the smaller ones start with fields in an order of their own.
    pub fn options(self) -> Vec<&'static Declaration> {
        let (first, steps): (_, &[Step]) = match self {
            Self::Options => return DECLARATIONS.iter().filter(|option| !option.step.is_of_the_call()).collect(),
            Self::ModelOptions => (
                ["device", "device_index", "precision", "threads", "source_language", "target_language"],
                &[Step::Adapter, Step::Pooling, Step::Cache, Step::Device],
            ),
            Self::FileOptions => (
                ["bitext_format", "keep_going", "encoding", "source_language", "target_language", "columns"],
                &[Step::Reading, Step::Columns],
            ),
        };
        let others = DECLARATIONS.iter().filter(|option| steps.contains(&option.step) && !first.contains(&option.name));
        first.into_iter().filter_map(declaration).chain(others).collect()
    }

    /// With the padding that 64-bit targets need spelled out, so that no byte is left undefined.
    fn members(self) -> Vec<Member> {
        let (mut members, mut size) = (Vec::new(), 0usize);
        for option in self.options() {
            for member in
                option.takes_zero.then_some(Member::Presence(option)).into_iter().chain([Member::Value(option)])
            {
                let (own_size, _) = member.size_and_alignment(8);
                if !size.is_multiple_of(own_size) {
                    members.push(Member::Reserved);
                    size += 4;
                }
                members.push(member);
                size += own_size;
            }
        }
        members.extend((!size.is_multiple_of(8)).then_some(Member::Reserved));
        members
    }

    pub fn layout(self) -> &'static Layout {
        static LAYOUTS: LazyLock<[Layout; 3]> = LazyLock::new(|| {
            Record::ALL.map(|record| {
                let mut layout = Layout { members: Vec::new(), size: size_of::<usize>() };
                for member in record.members() {
                    let (size, alignment) = member.size_and_alignment(size_of::<usize>());
                    let offset = layout.size.next_multiple_of(alignment);
                    layout.members.push((member, offset));
                    layout.size = offset + size;
                }
                layout
            })
        });
        &LAYOUTS[self as usize]
    }
}
