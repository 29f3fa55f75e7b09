"""boto3, for setting up what is measured."""

import json
from typing import Any

import boto3

from bench.client.signing import ACCESS_KEY_ID, HOST, REGION, SECRET_ACCESS_KEY


def client(port: int, service: str) -> Any:
    session = boto3.Session(ACCESS_KEY_ID, SECRET_ACCESS_KEY, region_name=REGION)
    return session.client(service, endpoint_url=f"http://{HOST}:{port}")


def policy(*statements: dict[str, Any]) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": statements})


def service_role(port: int, service: str) -> str:
    """The ARN of a new role that the service may assume, and that may do everything."""
    iam, name = client(port, "iam"), service.partition(".")[0]
    trust = policy({"Effect": "Allow", "Principal": {"Service": service}, "Action": "sts:AssumeRole"})
    arn: str = iam.create_role(RoleName=name, AssumeRolePolicyDocument=trust)["Role"]["Arn"]
    rights = policy({"Effect": "Allow", "Action": "*", "Resource": "*"})
    iam.put_role_policy(RoleName=name, PolicyName="all", PolicyDocument=rights)
    return arn
