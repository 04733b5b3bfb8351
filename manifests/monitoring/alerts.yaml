apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: berth, namespace: open-cluster-management-hub}
spec:
  groups:
    - name: berth
      rules:
        - alert: BerthHasNoLeader
          expr: absent(leader_election_master_status{name="placement-lock"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica is writing decisions, so nothing fails over.
        - alert: BerthHubNotListed
          expr: berth_hub_synced == 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: A replica has a partial view of the hub, and decides nothing.
            description: Its log names the kind that it cannot list. Check the CRDs and its rights.
        - alert: BerthWatchesFailing
          expr: rate(berth_watch_errors_total[2m]) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "Lists or watches of {{ $labels.kind }} keep failing."
        - alert: BerthWritesFailing
          expr: rate(berth_write_failures_total[5m]) > 0
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: The hub keeps refusing decisions. The log names the object and the error.
        - alert: BerthQueueStalled
          expr: >-
            berth_queue_oldest_seconds > 60
            and ignoring(name) leader_election_master_status{name="placement-lock"} == 1
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A placement has waited over a minute for its turn.
        - alert: BerthDecisionsSlow
          expr: histogram_quantile(0.99, sum by (le) (rate(berth_event_to_write_seconds_bucket[5m]))) > 5
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Some changes take over five seconds to reach their decisions.
        - alert: BerthRemovalsWithheld
          expr: max(berth_removals_withheld) > 0
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: Much of the fleet has just become unreachable, and Berth is keeping it placed.
            description: The removals go ahead as each taint reaches --outage-max-age.
        - alert: BerthPlacementsHeld
          expr: max(berth_placements_held) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} placements hold their clusters because of an error."
        - alert: BerthPlacementsUnsatisfied
          expr: max(berth_placements_unsatisfied) > 0
          for: 1h
          labels: {severity: info}
          annotations:
            summary: "{{ $value }} placements have fewer clusters than they ask for."
        - alert: BerthConfigurationBroken
          expr: max(berth_configuration_broken) > 0 or max(berth_journal_unreadable) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Berth cannot read its configuration or its journal.
            description: The controller's log names the line.
