# For the controller's --notifications-config. Keep it in a Secret.
cluster: prod-eu # optional; tells clusters apart in one archive
receivers:
  # Every run's end, for a permanent record.
  - name: archive
    url: https://archive.example.com/syncjob
    secret: whsec_Y2hhbmdlLW1lLWNoYW5nZS1tZS1jaGFuZ2UtbWUtMTI= # make your own: openssl rand -base64 32
    events: [finished]
    retryFor: 72h
  # Approvals and failures, without those of each run in a sequence.
  - name: release-channel
    format: slack
    url: https://chat.example.com/hooks/token
    events: [approval, finished]
    phases: [Failed, TimedOut]
    selector: "!syncjob.argoproj.io/sequence"
