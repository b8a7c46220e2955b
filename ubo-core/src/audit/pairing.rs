//! Pairs Rust structs with items (the blocks and structs of shaders), by names alone. Layouts play
//! no part, since a stale block may fit a struct that was never meant for it.
//!
//! It starts from the pairs that the option `shader` gave. Each other struct *claims* every item in
//! scope that one of its names finds (see `claims.rs`). [`pair`] grants the claims in rounds, the
//! surest first, and each round takes only what the earlier ones left.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::vec::Vec;

use ubo_layout::{BlockKind, Language};
use ubo_reflect::Key;

use super::claims::{claim, claims_by_name, is_direct};
use super::compare::has_right_kind;
use super::coverage::Coverage;
use super::item::{ItemId, ItemRole, ShaderItem, Site};
use super::items::ShaderItems;
use super::named_files::NamedFiles;
use super::pairs::Pairs;
use super::scope::AuditScope;
use super::structs::{RustStruct, RustStructs, StructId};

/// The pairs, and the claims that could not be settled.
pub(super) struct PairingOutcome {
    pub pairs: Pairs,
    /// Groups of structs that claim one item by the same name, and have no `shader` to settle it.
    pub rivals: Vec<Vec<StructId>>,
}

/// Runs the rounds. Each is explained at its method.
pub(super) fn pair(
    structs: &RustStructs,
    items: &ShaderItems,
    scope: &AuditScope,
    named: &NamedFiles,
) -> PairingOutcome {
    let mut matchmaker = Matchmaker::new(structs, items, scope, named);
    matchmaker.blocks_by_name();
    matchmaker.given_types(false);
    matchmaker.whatever_is_uncovered();
    matchmaker.given_types(true);
    matchmaker.other_namesakes();
    matchmaker.blocks_of_another_kind();
    let Matchmaker { pairs, rivals, .. } = matchmaker;
    PairingOutcome { pairs, rivals: rivals.into_values().map(Vec::from_iter).collect() }
}

/// The state of the pairing while its rounds run.
struct Matchmaker<'a> {
    structs: &'a RustStructs,
    items: &'a ShaderItems,
    scope: &'a AuditScope,
    pairs: Pairs,
    /// The groups of structs that claim one item alike, by the first struct of each group.
    rivals: BTreeMap<StructId, BTreeSet<StructId>>,
    /// For each item, the claims of the structs that go by name or were generated.
    claims: Vec<Vec<(StructId, Key)>>,
    /// For each item, the structs with `shader` that may have it if nothing else does.
    fallbacks: HashMap<ItemId, Vec<StructId>>,
    /// For each declaration that structs with `shader` stand for: each such struct, and the hash of
    /// the members that it met there.
    taken: HashMap<&'a Site, Vec<(StructId, u64)>>,
}

impl<'a> Matchmaker<'a> {
    fn new(
        structs: &'a RustStructs,
        items: &'a ShaderItems,
        scope: &'a AuditScope,
        named: &NamedFiles,
    ) -> Self {
        let mut pairs = Pairs::new(structs.len(), items.len());
        let mut taken: HashMap<&Site, Vec<_>> = HashMap::new();
        for &(struct_id, item) in &named.pairs {
            pairs.add(struct_id, item, structs);
            let met = (struct_id, items[item].members_hash());
            let takers = taken.entry(&items[item].members_site).or_default();
            if takers.last() != Some(&met) {
                takers.push(met);
            }
        }

        let mut fallbacks: HashMap<ItemId, Vec<StructId>> = HashMap::new();
        for &(struct_id, item) in &named.namesakes {
            fallbacks.entry(item).or_default().push(struct_id);
        }

        let claims = claims_by_name(structs, items, scope);
        Matchmaker {
            structs,
            items,
            scope,
            pairs,
            rivals: BTreeMap::new(),
            claims,
            fallbacks,
            taken,
        }
    }

    fn coverage(&self) -> Coverage<'_> {
        Coverage { items: self.items, structs: self.structs, pairs: &self.pairs }
    }

    fn blocks(&self) -> impl Iterator<Item = ItemId> + use<'a> {
        let items = self.items;
        self.scope.items.iter().copied().filter(move |&id| items[id].role == ItemRole::Block)
    }

    /// Whether the struct is for this kind of item. A range of push constants suits only a block
    /// that has a member in that range.
    fn suits(&self, struct_id: StructId, item: ItemId) -> bool {
        let rust_struct = &self.structs[struct_id];
        has_right_kind(rust_struct, &self.items[item])
            && (!rust_struct.is_range() || self.coverage().reads_from(item, rust_struct))
    }

    /// The structs that go by name, claim `item` and suit it, and whose claim passes `test`.
    fn claimants(&self, item: ItemId, test: impl Fn(StructId, Key) -> bool) -> Vec<StructId> {
        let claims = self.claims[item].iter().filter(|&&(struct_id, key)| {
            !self.structs[struct_id].is_generated()
                && test(struct_id, key)
                && self.suits(struct_id, item)
        });
        claims.map(|&(struct_id, _)| struct_id).collect()
    }

    /// Pairs `item` with each of `claimants`. Those that ask by the same name for the same range
    /// cannot be told apart, and become rivals instead.
    fn grant(&mut self, item: ItemId, claimants: Vec<StructId>) {
        let mut groups: BTreeMap<_, Vec<StructId>> = BTreeMap::new();
        for id in claimants {
            let rust_struct = &self.structs[id];
            // All structs that find a block by its binding ask for it in the same way.
            let name = rust_struct
                .wanted()
                .rank_of(&self.items[item].entry)
                .map(|_| rust_struct.checked.name);
            groups.entry((name, rust_struct.checked.options.offset)).or_default().push(id);
        }
        for group in groups.into_values() {
            match group[..] {
                [only] => self.pairs.add(only, item, self.structs),
                _ => self.rivals.entry(group[0]).or_default().extend(group),
            }
        }
    }

    /// A struct with no `shader` takes each block of its name that no `shader` has led to. Ranges
    /// of push constants share a block.
    fn blocks_by_name(&mut self) {
        for block in self.blocks() {
            let is_free = !self.coverage().has_writer(block);
            let has_room = self.coverage().writers(block).all(RustStruct::is_range)
                && !self.coverage().is_covered(block);
            let claimants = self.claimants(block, |struct_id, key| {
                is_direct(key, &self.items[block])
                    && (is_free || has_room && self.structs[struct_id].is_range())
            });
            self.grant(block, claimants);
        }
    }

    /// A type from `with` takes each item that has its name and no struct. The first time, that
    /// means the blocks that have the name themselves. In the last round it means the shaders'
    /// structs, and the blocks that only wrap a struct of that name.
    fn given_types(&mut self, is_last_round: bool) {
        let mut by_name: HashMap<&str, Vec<StructId>> = HashMap::new();
        for (name, struct_id) in &self.structs.given {
            by_name.entry(name).or_default().push(*struct_id);
        }
        for &id in self.scope.items.iter().filter(|_| !by_name.is_empty()) {
            let item = &self.items[id];
            let has_struct = match item.role {
                ItemRole::Block => self.coverage().has_writer(id) && self.coverage().is_covered(id),
                ItemRole::Nested | ItemRole::Declared => !self.pairs.structs_of(id).is_empty(),
            };

            let is_in_round = |name: &str| {
                item.entry.key_of(name).is_some_and(|key| is_direct(key, item) != is_last_round)
            };
            let label = item.entry.label();
            let names = item.names().map(|name| &**name).filter(|name| is_in_round(name));
            // A block with no name goes by its label, such as `at(0, 1)`.
            let names = names.chain(item.names().next().is_none().then_some(&*label));
            let given = names.filter_map(|name| by_name.get(name)).flatten().copied();
            let is_read = |&struct_id: &StructId| {
                !self.structs[struct_id].is_range() || self.suits(struct_id, id)
            };
            let given: Vec<StructId> = given.filter(is_read).collect();

            if !has_struct && !item.lacks_offsets() {
                given.into_iter().for_each(|struct_id| self.pairs.add(struct_id, id, self.structs));
            }
        }
    }

    /// A block that is not yet covered goes to the struct that it wraps, and failing that, each of
    /// its arrays goes to the struct of its elements.
    fn whatever_is_uncovered(&mut self) {
        for block in self.blocks() {
            let has_room = self.coverage().writers(block).all(RustStruct::is_range);
            if has_room && !self.coverage().is_covered(block) {
                self.grant_to_anyone(block);
            }
            let gaps = self.coverage().gaps(block);
            let elements: Vec<ItemId> = gaps.iter().filter_map(|gap| gap.element).collect();
            elements.into_iter().for_each(|element| self.grant_to_anyone(element));
        }
    }

    /// Pairs an item that a block needs with the first of these that claims it:
    ///
    /// 1. a struct with `shader` that has the item in its own files, or has the same declaration
    /// 2. a struct that goes by name
    /// 3. a struct with `shader` that has another layout of that declaration, which will most
    ///    likely be a mismatch
    /// 4. a struct that `include_blocks!` wrote from another file
    fn grant_to_anyone(&mut self, id: ItemId) {
        let item = &self.items[id];
        let can_have = |struct_id: &StructId| {
            claim(&self.structs[*struct_id], item).is_some() && self.suits(*struct_id, id)
        };
        let (same_layout, other_layout) = self.takers_of_declaration(item);
        let in_own_files = self.fallbacks.get(&id).into_iter().flatten().copied();
        let mut chosen: Vec<StructId> = in_own_files.chain(same_layout).filter(can_have).collect();
        if chosen.is_empty() {
            let by_name = self.claimants(id, |_, _| true);
            if !by_name.is_empty() {
                return self.grant(id, by_name);
            }
            chosen.extend(other_layout.into_iter().filter(can_have));
        }
        if chosen.is_empty() {
            let claimants = self.claims[id].iter().map(|&(struct_id, _)| struct_id);
            chosen.extend(
                claimants
                    .filter(|&struct_id| self.structs[struct_id].is_generated())
                    .find(can_have),
            );
        }
        chosen.into_iter().for_each(|struct_id| self.pairs.add(struct_id, id, self.structs));
    }

    /// The structs with `shader` that stand for the declaration of the item's members, or of the
    /// struct that it wraps: those that met the item's layout there, and those that met another.
    fn takers_of_declaration(&self, item: &ShaderItem) -> (Vec<StructId>, Vec<StructId>) {
        let wraps = item.schema().is_ok_and(|schema| schema.record().wrapped().is_some());
        let wrapped = item.inner.first().filter(|_| wraps).map(|&(_, inner)| &self.items[inner]);
        let (mut same_layout, mut other_layout) = (Vec::new(), Vec::new());
        for shared in [item].into_iter().chain(wrapped) {
            for &(struct_id, members) in self.taken.get(&shared.members_site).into_iter().flatten()
            {
                let is_same = members == shared.members_hash();
                if is_same { same_layout.push(struct_id) } else { other_layout.push(struct_id) }
            }
        }
        (same_layout, other_layout)
    }

    /// Pairs a struct with every other item of its name, so that they are compared although no
    /// block needs that. A field's struct is spared where the block around the item is covered,
    /// since the two sides of a pair may nest their structs differently.
    fn other_namesakes(&mut self) {
        let exposed = self.coverage().exposed(self.scope);
        for &id in &self.scope.items {
            let item = &self.items[id];
            let partners = self.pairs.structs_of(id);
            // A block that only wraps a struct may have a partner for each of its two names.
            let is_settled = self.taken.contains_key(&item.members_site)
                || item.role == ItemRole::Nested && !partners.is_empty()
                || partners.iter().any(|&other| !self.structs[other].goes_by_name());
            if is_settled {
                continue;
            }

            let claimants = self.claimants(id, |struct_id, key| {
                let is_spared = self.pairs.is_held(struct_id) && !exposed.contains(&id);
                !is_direct(key, item)
                    && !is_spared
                    && has_comparable_offsets(&self.structs[struct_id], item)
            });
            self.grant(id, claimants);
        }
    }

    /// Pairs a struct and a block of one name that have nothing else, though one is for a uniform
    /// block and the other for storage, say. The pair's error then says which derive the struct
    /// needs.
    fn blocks_of_another_kind(&mut self) {
        for block in self.blocks() {
            let item = &self.items[block];
            let is_lonely = |&(struct_id, key): &(StructId, Key)| {
                is_direct(key, item)
                    && !has_right_kind(&self.structs[struct_id], item)
                    && !self.pairs.accounts_for(struct_id)
            };
            let lonely = self.claims[block].iter().find(|claim| is_lonely(claim));
            if let (Some(&(struct_id, _)), []) = (lonely, self.pairs.structs_of(block)) {
                self.pairs.add(struct_id, block, self.structs);
            }
        }
    }
}

/// Whether the struct could be meant for the bytes of `item`, which it claims, but which no block
/// needs it for.
fn has_comparable_offsets(rust_struct: &RustStruct, item: &ShaderItem) -> bool {
    let is_uniform_block =
        rust_struct.checked.is_packed && rust_struct.checked.options.kind == BlockKind::Uniform;
    match item.role {
        _ if rust_struct.is_glsl_struct() => true,
        _ if item.is_left_to_driver() => false,
        ItemRole::Block => true,
        // Only in WGSL does a `UniformBlock` stand for a struct.
        ItemRole::Nested | ItemRole::Declared => {
            !is_uniform_block || item.language == Language::Wgsl
        }
    }
}
