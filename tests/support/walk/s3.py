from support.walk.rows import Protocol

op = Protocol("s3")
BUCKET = {"Bucket": "$bucket"}


def object_rows(bucket, key, upload, etag, actions):
    """`actions` gives what stands for one of S3's there."""
    old, new = {"Bucket": bucket, "Key": key}, {"Bucket": bucket, "Key": "$new"}
    part = new | {"UploadId": upload}
    return [
        op("HeadBucket", actions("ListBucket"), Bucket=bucket),
        op("GetBucketLocation", actions("GetBucketLocation"), Bucket=bucket),
        op("GetBucketVersioning", actions("GetBucketVersioning"), Bucket=bucket),
        op("ListObjects", actions("ListBucket"), Bucket=bucket),
        op("ListObjectsV2", actions("ListBucket"), Bucket=bucket),
        op("GetObject", actions("GetObject"), **old),
        op("HeadObject", actions("GetObject"), **old),
        op("GetObjectTagging", actions("GetObjectTagging"), **old),
        op("PutObject", actions("PutObject"), **new),
        op("CopyObject", actions("GetObject PutObject"), **new, CopySource=old),
        op("DeleteObject", actions("DeleteObject"), **old),
        op("DeleteObjects", actions("DeleteObject"), Bucket=bucket, Delete={"Objects": [{"Key": key}]}),
        op("CreateMultipartUpload", actions("PutObject"), **new),
        op("UploadPart", actions("PutObject"), **part, PartNumber=1),
        op("UploadPart", actions("GetObject PutObject"), call="UploadPartCopy", **part, PartNumber=1, CopySource=old),
        op("ListParts", actions("ListMultipartUploadParts"), **part),
        op("ListMultipartUploads", actions("ListBucketMultipartUploads"), Bucket=bucket),
        op("AbortMultipartUpload", actions("AbortMultipartUpload"), **part),
        op(
            "CompleteMultipartUpload",
            actions("PutObject"),
            **part,
            MultipartUpload={"Parts": [{"PartNumber": 1, "ETag": etag}]},
        ),
    ]


def in_warehouse(actions):
    reads = [action.startswith(("Get", "List")) for action in actions.split()]
    return " ".join("s3tables:GetTableData" if read else "s3tables:PutTableData" for read in reads)


ROWS = [
    op("ListBuckets", "ListAllMyBuckets", given="bucket", local=True),
    op("CreateBucket", Bucket="$each_new", local=True),
    op("DeleteBucket", **BUCKET),
    op("PutBucketPolicy", **BUCKET, Policy="$bucket_document"),
    op("GetBucketPolicy", **BUCKET, given="bucket_policy"),
    op("DeleteBucketPolicy", **BUCKET, given="bucket_policy"),
    *object_rows("$bucket", "$key", "$upload", "$part_etag", lambda actions: actions),
    *object_rows("$warehouse", "$warehouse_key", "$warehouse_upload", "$part_etag", in_warehouse),
]
