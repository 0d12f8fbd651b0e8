unit_tests:
  - name: only_the_openers_answer_to_another_members_reply_is_a_triple
    model: thread_triples
    given:
      - input: ref('int_reply_links')
        format: csv
        rows: |
          source,thread_id,post_id,parent_id,author_key,is_opener,is_blank,is_reply_to_self,inferred_from
          s,t,a,,ann,true,false,false,
          s,t,b,a,bo,false,false,false,
          s,t,c,b,ann,false,false,false,
          s,t,c2,b,ann,false,false,false,mention
          s,t,by_another,b,cy,false,false,false,
          s,t,deeper,by_another,ann,false,false,false,
          s,t,update,a,ann,false,false,true,
          s,t,second_update,update,ann,false,false,true,
          s,t,removed,a,di,false,true,false,
          s,t,to_removed,removed,ann,false,false,false,
          s,t,blank,b,ann,false,true,false,
          s,t,orphan,gone,ed,false,false,false,
          s,t,to_orphan,orphan,ann,false,false,false,
          s,u,x,,,true,false,false,
          s,u,y,x,bo,false,false,false,
          s,u,z,y,,false,false,false,
    expect:
      format: csv
      rows: |
        initial_post_id,reply_post_id,response_post_id,is_inferred
        a,b,c,false
        a,b,c2,true

  - name: orphans_and_cycles_have_no_depth
    model: reply_trees
    given:
      - input: ref('int_reply_links')
        format: csv
        rows: |
          source,thread_id,post_id,parent_id,is_opener,is_orphan
          s,t,a,,true,false
          s,t,b,a,false,false
          s,t,c,b,false,false
          s,t,orphan,gone,false,true
          s,t,under_orphan,orphan,false,false
          s,t,ping,pong,false,false
          s,t,pong,ping,false,false
    expect:
      format: csv
      rows: |
        post_id,depth,is_in_cycle
        a,0,false
        b,1,false
        c,2,false
        orphan,,false
        under_orphan,,false
        ping,,true
        pong,,true
