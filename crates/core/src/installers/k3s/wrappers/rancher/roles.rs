//! The roles of a machine, and the label selectors that those decide.

use crate::installers::k3s::release::Role;
use crate::syntax::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Roles {
    pub control_plane: bool,
    pub etcd: bool,
    pub worker: bool,
}

impl Roles {
    /// The distinct sets of roles, with a control plane first and a worker last. Machines can be added without a pool.
    pub fn of_pools(pools: &[[&Node; 3]]) -> Vec<Self> {
        let mut all = Vec::new();
        for pool in pools.iter().filter(|pool| !pool.iter().any(|switch| switch.is_unknown())) {
            let [control_plane, etcd, worker] = pool.map(is_on);
            let roles = Self { control_plane, etcd, worker };
            if (control_plane || etcd) && !all.contains(&roles) {
                all.insert(
                    if control_plane {
                        all.partition_point(|one: &Self| one.control_plane)
                    } else {
                        all.len()
                    },
                    roles,
                );
            }
        }
        let (has_control_plane, has_etcd) =
            (all.iter().any(|one| one.control_plane), all.iter().any(|one| one.etcd));
        if !has_control_plane || !has_etcd {
            all.insert(0, Self { control_plane: true, etcd: true, worker: false });
        }
        all.push(Self { control_plane: false, etcd: false, worker: true });
        all
    }

    /// Every set of roles that a machine can have.
    pub fn every() -> impl Iterator<Item = Self> {
        (1..8).rev().map(|bits| Self {
            control_plane: bits & 4 > 0,
            etcd: bits & 2 > 0,
            worker: bits & 1 > 0,
        })
    }

    pub fn program_role(self) -> Role {
        if self.control_plane || self.etcd { Role::Server } else { Role::Agent }
    }

    pub fn title(self) -> String {
        let worker = if self.program_role() == Role::Agent { "Worker" } else { "worker" };
        let names = [(self.control_plane, "Control plane"), (self.etcd, "etcd"), (self.worker, worker)];
        Vec::from_iter(names.iter().filter(|(has, _)| *has).map(|(_, name)| *name)).join(", ")
    }

    /// Whether a selector matches. `None` if that depends on other labels, or on a placeholder.
    pub fn fit(self, selector: &Node) -> Option<bool> {
        let labels = selector.get("matchLabels").or(selector.get("match_labels"));
        let expressions = selector.get("matchExpressions");
        let by_label =
            labels.surviving().map(|label| self.meet(&label.name, "In", std::slice::from_ref(&label.node)));
        let by_expression = expressions.items().iter().chain(selector.all("match_expressions")).map(|one| {
            let values = Some(one.get("values")).filter(|values| !values.is_unknown())?;
            self.meet(one.get("key").text()?, one.get("operator").text()?, values.items())
        });
        let hidden = [selector, labels, expressions].iter().any(|part| part.is_unknown()).then_some(None);
        let verdicts: Vec<Option<bool>> = by_label.chain(by_expression).chain(hidden).collect();
        if verdicts.contains(&Some(false)) {
            Some(false)
        } else {
            (!verdicts.contains(&None)).then_some(true)
        }
    }

    /// A machine has the label of each of its roles, with the value `true`, and lacks the others.
    fn meet(self, label: &str, operator: &str, values: &[Node]) -> Option<bool> {
        let has_label = match label.strip_prefix("rke.cattle.io/")? {
            "control-plane-role" => self.control_plane,
            "etcd-role" => self.etcd,
            "worker-role" => self.worker,
            _ => return None,
        };
        let is_in = has_label && values.iter().any(|value| value.is("true"));
        match operator {
            _ if values.iter().any(Node::is_unknown) => None,
            "In" => Some(is_in),
            "NotIn" => Some(!is_in),
            "Exists" => Some(has_label),
            "DoesNotExist" => Some(!has_label),
            _ => None,
        }
    }
}

/// Terraform also takes a switch as a string.
pub fn is_on(switch: &Node) -> bool {
    switch.boolean() == Some(true) || switch.is("true")
}
