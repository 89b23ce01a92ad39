//! Fills in the defaults of a variable's properties.

use crate::base::Cost;
use crate::diagnostic::Problems;
use crate::syntax::Node;

/// A property gets its default only if the object around it is set.
pub fn apply(value: &Node, schema: &Node, problems: &mut Problems) -> Node {
    let properties = schema.get("properties");
    // Defaults can contain lists whose items get defaults in turn.
    let steps = 1 + properties.entries().len() * (1 + value.entries().len() / 64);
    if schema.is_null() || !problems.try_spend(Cost::Rendering, steps, value.key) {
        return value.clone();
    }
    let filled = if value.is_list() {
        Node::list(
            value.span,
            value.items().iter().map(|item| apply(item, schema.get("items"), problems)).collect(),
        )
    } else if value.is_map() {
        let own = value.entries().iter().map(|entry| {
            (&*entry.name, &entry.node, properties.get(&entry.name).or(schema.get("additionalProperties")))
        });
        let unset = properties.entries().iter().filter(|property| value.get(&property.name).is_null());
        let defaults = unset
            .map(|property| (&*property.name, property.node.get("default"), &property.node))
            .filter(|(_, default, _)| !default.is_null());
        Node::map(
            value.span,
            own.chain(defaults).map(|(name, value, schema)| (name, apply(value, schema, problems))),
        )
    } else {
        value.clone()
    };
    Node { key: value.key, ..filled }
}
