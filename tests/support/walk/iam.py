from support.access import allow, policy
from support.walk.rows import Protocol

op = Protocol("iam", local=True)
USER, GROUP, ROLE = {"UserName": "$user"}, {"GroupName": "$group"}, {"RoleName": "$role"}
POLICY = {"PolicyArn": "$policy_arn", "local": False}
KEY = USER | {"AccessKeyId": "$access_key"}
TEXT = policy(allow("s3:GetObject"))
TAGS = {"Tags": [{"Key": "a", "Value": "b"}]}


def policy_rows(kind, holder):
    made = kind.lower()
    return [
        op(f"Put{kind}Policy", **holder, PolicyName="own", PolicyDocument=TEXT),
        op(f"Get{kind}Policy", **holder, PolicyName="own", given=f"{made}_policies"),
        op(f"List{kind}Policies", **holder),
        op(f"Delete{kind}Policy", **holder, PolicyName="own", given=f"{made}_policies"),
        op(f"Attach{kind}Policy", **holder, PolicyArn="$policy_arn"),
        op(f"Detach{kind}Policy", **holder, PolicyArn="$policy_arn", given=f"{made}_policies"),
        op(f"ListAttached{kind}Policies", **holder),
    ]


def tag_rows(kind, entity):
    return [
        op(f"Tag{kind}", **entity, **TAGS),
        op(f"Untag{kind}", **entity, TagKeys=["a"]),
        op(f"List{kind}Tags", **entity),
    ]


def account_row(operation, parameters=""):
    form = f"Action={operation}&Version=2010-05-08{parameters}"
    return op.http(operation, f"firn:{operation}", "POST /", form, operator=True, local=False)


ROWS = [
    op("CreateUser", UserName="$new"),
    op("CreateUser", "CreateUser TagUser", UserName="$new", **TAGS),
    op("GetUser", **USER),
    op("ListUsers", given="user"),
    op("UpdateUser", **USER, NewUserName="$new"),
    op("DeleteUser", **USER),
    op("CreateGroup", GroupName="$new"),
    op("GetGroup", **GROUP),
    op("ListGroups", given="group"),
    op("UpdateGroup", **GROUP, NewGroupName="$new"),
    op("DeleteGroup", **GROUP),
    op("AddUserToGroup", **GROUP, **USER),
    op("RemoveUserFromGroup", **GROUP, **USER, given="membership"),
    op("ListGroupsForUser", **USER),
    op("CreateRole", RoleName="$new", AssumeRolePolicyDocument="$trust_document"),
    op("GetRole", **ROLE),
    op("ListRoles", given="role"),
    op("UpdateRole", **ROLE, MaxSessionDuration=7200),
    op("UpdateRoleDescription", **ROLE, Description="new"),
    op("UpdateAssumeRolePolicy", **ROLE, PolicyDocument="$trust_document"),
    op("DeleteRole", **ROLE),
    *policy_rows("User", USER),
    *policy_rows("Group", GROUP),
    *policy_rows("Role", ROLE),
    op("CreatePolicy", PolicyName="$new", PolicyDocument=TEXT),
    op("GetPolicy", **POLICY),
    op("ListPolicies", Scope="Local", given="policy_arn"),
    op("DeletePolicy", **POLICY),
    op("ListEntitiesForPolicy", **POLICY),
    op("CreatePolicyVersion", **POLICY, PolicyDocument=TEXT),
    op("GetPolicyVersion", **POLICY, VersionId="v1"),
    op("ListPolicyVersions", **POLICY),
    op("SetDefaultPolicyVersion", **POLICY, VersionId="$policy_version"),
    op("DeletePolicyVersion", **POLICY, VersionId="$policy_version"),
    *tag_rows("User", USER),
    *tag_rows("Role", ROLE),
    *tag_rows("Policy", POLICY),
    op("CreateAccessKey", **USER),
    op("ListAccessKeys", **USER),
    op("UpdateAccessKey", **KEY, Status="Inactive"),
    op("DeleteAccessKey", **KEY),
    op("GetLoginProfile", **USER, fails="NoSuchEntity"),
    op("DeleteLoginProfile", **USER, fails="NoSuchEntity"),
    op("ListMFADevices", **USER),
    op("ListSSHPublicKeys", **USER),
    op("ListSigningCertificates", **USER),
    op("ListServiceSpecificCredentials", **USER),
    op("ListInstanceProfilesForRole", **ROLE),
    op("ListVirtualMFADevices"),
    op("SimulateCustomPolicy", PolicyInputList=[TEXT], ActionNames=["s3:GetObject"]),
    op("SimulatePrincipalPolicy", PolicySourceArn="$role_arn", ActionNames=["s3:GetObject"]),
    account_row("CreateAccount", "&AccountName=$new"),
    account_row("ListAccounts"),
    account_row("ResetAccountKey", "&Account=$spare_account"),
]
