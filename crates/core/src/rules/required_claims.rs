//! OIDC claims that can't be required by value, because kube-apiserver compares only strings.

pub struct Mismatch {
    pub message: String,
    /// A CEL expression that checks the claim instead.
    pub expression: String,
}

pub fn mismatch(claim: &str) -> Option<Mismatch> {
    const DEFINED: &str = "OpenID Connect defines";
    let (source, shape, expression) = match claim {
        "email_verified" | "phone_number_verified" => {
            (DEFINED, "a boolean", format!("claims.{claim} == true"))
        }
        "exp" | "iat" | "nbf" | "auth_time" | "updated_at" => {
            (DEFINED, "a number", format!("has(claims.{claim})"))
        }
        "address" => (DEFINED, "an object", "claims.address.country == 'NL'".to_owned()),
        "amr" => (DEFINED, "a list", "'mfa' in claims.amr".to_owned()),
        "groups" | "roles" => ("most providers send", "a list", format!("'admins' in claims.{claim}")),
        _ => return None,
    };
    let message = format!(
        "a required claim must be a string, but {source} `{claim}` as {shape}, so every such token is refused"
    );
    Some(Mismatch { message, expression })
}
