import pytest

from support.access import allow, deny, make_account, make_role, make_user, policy, unique
from support.checks import refused

FILES = "arn:aws:s3:::files"


@pytest.fixture(scope="module")
def iam(server):
    return server.client("iam")


def test_a_principal_is_judged_by_its_own_its_groups_and_managed_policies(server, iam):
    user = make_user(server, allow("s3:GetObject", FILES + "/${aws:username}/*"))
    group, managed = unique("group"), unique("managed")
    iam.create_group(GroupName=group)
    iam.add_user_to_group(GroupName=group, UserName=user.name)
    iam.put_group_policy(GroupName=group, PolicyName="no", PolicyDocument=policy(deny("s3:DeleteObject")))
    rights = policy(allow("s3:DeleteObject"), allow("s3:PutObject", Condition={"IpAddress": {"aws:SourceIp": "::1"}}))
    arn = iam.create_policy(PolicyName=managed, PolicyDocument=rights)["Policy"]["Arn"]
    iam.attach_user_policy(UserName=user.name, PolicyArn=arn)

    def results(**options):
        actions = ["s3:GetObject", "s3:DeleteObject", "s3:PutObject"]
        pages = iam.get_paginator("simulate_principal_policy").paginate(
            PolicySourceArn=user.arn,
            ActionNames=actions,
            ResourceArns=[f"{FILES}/{user.name}/a"],
            PaginationConfig={"PageSize": 2},
            **options,
        )
        return [
            (
                one["EvalDecision"],
                [by["SourcePolicyId"] for by in one["MatchedStatements"]],
                one["MissingContextValues"],
            )
            for one in pages.search("EvaluationResults")
        ]

    assert results() == [
        ("allowed", [f"user_{user.name}_own"], []),
        ("explicitDeny", [f"group_{group}_no"], []),
        ("implicitDeny", [], ["aws:SourceIp"]),
    ]
    address = {"ContextKeyName": "aws:SourceIp", "ContextKeyValues": ["::1"], "ContextKeyType": "ip"}
    assert results(ContextEntries=[address])[2] == ("allowed", [managed], [])
    assert results(PolicyInputList=[policy(deny("*"))])[0] == ("explicitDeny", ["PolicyInputList.1"], [])


def test_a_roles_tags_count_and_a_given_resource_policy(server, iam):
    team = {"StringEquals": {"aws:PrincipalTag/team": "blue"}}
    role = make_role(server, allow("s3:GetObject", Condition=team), Tags=[{"Key": "Team", "Value": "blue"}])
    results = iam.simulate_principal_policy(
        PolicySourceArn=role.arn,
        ActionNames=["s3:GetObject", "s3:PutObject", "s3:DeleteObject"],
        ResourceArns=[f"{FILES}/a"],
        ResourcePolicy=policy(allow("s3:PutObject", Principal={"AWS": role.arn})),
    )["EvaluationResults"]
    assert [one["EvalDecision"] for one in results] == ["allowed", "allowed", "implicitDeny"]


def test_what_cannot_be_simulated_is_refused(server, iam):
    user, request = make_user(server), {"ActionNames": ["s3:GetObject"]}
    with refused("NoSuchEntity"):
        iam.simulate_principal_policy(PolicySourceArn=user.arn + "x", **request)
    with refused("AccessDenied"):
        server.client("iam", keys=make_account(server).keys).simulate_principal_policy(
            PolicySourceArn=user.arn, **request
        )
    with refused("InvalidInput", "PolicyInputList.1.*Effect"):
        iam.simulate_custom_policy(PolicyInputList=[policy({})], **request)
    with refused("InvalidInput", "CallerArn"):
        iam.simulate_custom_policy(PolicyInputList=[], ResourcePolicy=policy(allow("*", Principal="*")), **request)
    with pytest.raises(iam.exceptions.ClientError, match="PermissionsBoundaryPolicyInputList"):
        iam.simulate_custom_policy(PolicyInputList=[], PermissionsBoundaryPolicyInputList=["{}"], **request)
