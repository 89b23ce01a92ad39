//! Reads the type descriptors that a 64-bit little-endian Go executable keeps for reflection.

use std::collections::HashMap;

use anyhow::{Context, Result};
use object::{Object, ObjectSection};

/// The address of a type's descriptor.
pub type Type = u64;

/// Values of Go's `reflect.Kind`.
pub mod kind {
    pub const UINT8: u8 = 8;
    pub const INTERFACE: u8 = 20;
    pub const MAP: u8 = 21;
    pub const POINTER: u8 = 22;
    pub const SLICE: u8 = 23;
    pub const STRUCT: u8 = 25;
}

const COMMON_HEADER: u64 = 48;

pub struct StructField<'a> {
    pub name: &'a str,
    pub tag: &'a str,
    pub exported: bool,
    pub embedded: bool,
    pub of: Type,
}

pub struct Executable<'a> {
    sections: Vec<(u64, &'a [u8])>,
    /// Names and types refer to each other by offsets from this address.
    types_start: u64,
    pointer_types: HashMap<Type, Type>,
}

impl<'a> Executable<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = object::File::parse(bytes)?;
        let section = |suffix: &str| {
            let found =
                file.sections().find(|section| section.name().is_ok_and(|name| name.ends_with(suffix)));
            found.with_context(|| format!("no {suffix} section: not a Go executable with a known layout"))
        };
        let (line_table, links) = (section("gopclntab")?.address(), section("typelink")?);
        let data = section(".noptrdata")?.data()?;
        let words: Vec<u64> = data.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect();
        // The runtime's module record points first at the line table, and later at the type links.
        let module =
            words.windows(45).find(|record| record[0] == line_table && record[44] == links.address());
        let mut executable = Self {
            sections: file
                .sections()
                .filter(|section| section.address() != 0)
                .filter_map(|section| Some((section.address(), section.data().ok()?)))
                .collect(),
            types_start: module.context("no module record with a known layout")?[37],
            pointer_types: HashMap::new(),
        };
        for offset in links.data()?.as_chunks().0 {
            let listed = executable.types_start + u64::from(u32::from_le_bytes(*offset));
            if executable.kind(listed) == kind::POINTER {
                executable.pointer_types.insert(executable.element(listed), listed);
            }
        }
        Ok(executable)
    }

    pub fn structs(&self) -> impl Iterator<Item = Type> {
        self.pointer_types.keys().copied().filter(|&of| self.kind(of) == kind::STRUCT)
    }

    pub fn kind(&self, of: Type) -> u8 {
        self.bytes(of + 23)[0] & 0x1f
    }

    /// What a pointer points at, a slice holds, or a map maps to.
    pub fn element(&self, of: Type) -> Type {
        self.number(of + COMMON_HEADER + if self.kind(of) == kind::MAP { 8 } else { 0 }, 8)
    }

    pub fn name(&self, of: Type) -> &'a str {
        self.name_at(of + 40).rsplit('.').next().unwrap_or_default()
    }

    pub fn package(&self, of: Type) -> &'a str {
        self.uncommon(of).map_or("", |at| self.name_at(at))
    }

    pub fn has_pointer_method(&self, of: Type, name: &str) -> bool {
        let Some(at) = self.pointer_types.get(&of).and_then(|&pointer| self.uncommon(pointer)) else {
            return false;
        };
        let methods = at + self.number(at + 8, 4);
        (0..self.number(at + 4, 2)).any(|index| self.name_at(methods + 16 * index) == name)
    }

    pub fn fields(&self, of: Type) -> impl Iterator<Item = StructField<'a>> {
        let first = self.number(of + COMMON_HEADER + 8, 8);
        (0..self.number(of + COMMON_HEADER + 16, 8)).map(move |index| {
            let record = first + 24 * index;
            let name_address = self.number(record, 8);
            let bits = self.bytes(name_address)[0];
            let (name, after_name) = self.prefixed_string(name_address + 1);
            StructField {
                name,
                tag: if bits & 2 == 0 { "" } else { self.prefixed_string(after_name).0 },
                exported: bits & 1 != 0,
                embedded: bits & 8 != 0,
                of: self.number(record + 8, 8),
            }
        })
    }

    /// The address of the part that only named types and types with methods have.
    fn uncommon(&self, of: Type) -> Option<u64> {
        let own_header = match self.kind(of) {
            kind::INTERFACE | kind::STRUCT => 32,
            kind::POINTER | kind::SLICE => 8,
            _ => 0,
        };
        (self.bytes(of + 20)[0] & 1 == 1).then_some(of + COMMON_HEADER + own_header)
    }

    fn name_at(&self, offset_address: u64) -> &'a str {
        match self.number(offset_address, 4) {
            0 => "",
            offset => self.prefixed_string(self.types_start + offset + 1).0,
        }
    }

    /// Reads a string with a varint length prefix. Also returns the address after it.
    fn prefixed_string(&self, address: u64) -> (&'a str, u64) {
        let bytes = self.bytes(address);
        let width = bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
        let length = bytes[..width].iter().rev().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7f));
        let text = std::str::from_utf8(&bytes[width..width + length]).unwrap_or_default();
        (text, address + (width + length) as u64)
    }

    fn number(&self, address: u64, width: usize) -> u64 {
        self.bytes(address)[..width].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
    }

    fn bytes(&self, address: u64) -> &'a [u8] {
        let found = self.sections.iter().find_map(|&(start, data)| {
            data.get(usize::try_from(address.checked_sub(start)?).ok()?..).filter(|rest| !rest.is_empty())
        });
        found.expect("a type descriptor points outside the executable")
    }
}
