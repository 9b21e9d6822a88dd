Resources:
  B:
    Type: AWS::S3::Bucket
    Properties:
      BucketName: !Sub "${AWS::StackName}-b"
      Tags: [!Ref A, !GetAtt B.Arn]
